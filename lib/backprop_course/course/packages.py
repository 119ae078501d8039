"""Which of the packages on a student's computer will be there when their work is graded."""

import re
import sys
from collections.abc import Set
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions


def not_the_courses(packages: Set[str]) -> set[str]:
    """Those of these import names that come neither with Python nor with an installation of the course."""
    doubtful = set(packages) - sys.stdlib_module_names
    if not doubtful:  # the usual case, and the rest takes half a second
        return doubtful
    installed, providers = _needed_by("backprop-course"), packages_distributions()
    return {name for name in doubtful if installed.isdisjoint(providers.get(name, ()))}


def _needed_by(project: str) -> set[str]:
    """The distribution, those that it requires, and so on."""
    found, waiting = set(), [project]
    while waiting:
        with suppress(PackageNotFoundError):  # one that is only for another system
            each = distribution(waiting.pop())
            if each.name not in found:
                found.add(each.name)
                waiting += [re.split(r"[^\w.-]", line)[0] for line in each.requires or () if "extra ==" not in line]
    return found

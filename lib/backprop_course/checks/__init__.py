"""What is wrong with a student's function, and where.

    check("backprop", backprop)        # shows the report, and raises AssertionError unless it passed
    diagnose("backprop", backprop)     # only returns the report

To add an exercise, see `declare`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..arguments import whole
from .by_hand import check_form, check_value
from .display import REPORT_MIME, CheckFailed, announce
from .exercise import Exercise
from .registry import find
from .report import Finding, Report
from .running.helpers import replaced

__all__ = [
    "REPORT_MIME",
    "CheckFailed",
    "Finding",
    "Report",
    "announce",
    "check",
    "check_form",
    "check_value",
    "diagnose",
]


def diagnose(
    exercise: str | Exercise,
    fn: Callable[..., Any],
    seed: int = 0,
    *,
    using: Mapping[str, Any] | None = None,
) -> Report:
    """Examine `fn` on cases drawn from `seed`.

    `using` gives right versions of the earlier functions that `fn` may call, by name. An answer that fails with those
    is examined again with the student's own, which may suit it better, and the better report stands.
    """
    found, seed = find(exercise), whole("seed", seed, least=0)
    if not callable(fn):
        raise TypeError(f"fn must be the function itself, with no brackets after its name; got {type(fn).__name__}")
    if not using:
        return found.diagnose(fn, seed)
    with replaced(fn, using):
        helped = found.diagnose(fn, seed)
    if helped.passed or not helped.attempted:
        return helped
    alone = found.diagnose(fn, seed)
    return alone if len(alone.earned) > len(helped.earned) else helped


def check(
    exercise: str | Exercise,
    fn: Callable[..., Any],
    step: str | Sequence[str] | None = None,
    seed: int = 0,
    *,
    using: Mapping[str, Any] | None = None,
) -> None:
    """Show the diagnosis, and raise CheckFailed unless the answer, or the given `step` of it, passed."""
    __tracebackhide__ = True
    announce(diagnose(exercise, fn, seed, using=using), step)

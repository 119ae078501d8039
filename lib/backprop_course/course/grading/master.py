"""An assignment as grading needs it: the master without its answers, and a digest of all that decides a mark."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from ..cells import is_answer, is_given, name_of
from ..files import digest_of
from ..folder import Course, CourseError
from ..originals import LIBRARY, PACKAGE
from ..release import grading_versions
from ..sources import changed, defined, imported, passed_on
from .kernels.limits import Limits
from .settings import Grading

CODE_THAT_DECIDES_MARKS = ("*.py", "checks/**/*.py", "course/cells.py", "course/sources.py", "course/grading/**/*.py")


@dataclass(frozen=True)
class Master:
    name: str
    blank: NotebookNode  # answers replaced by stubs; hidden tests still there
    release: NotebookNode  # what students were given
    models: dict[str, str]  # the model answer in each answer cell; a written one has its mark scheme too
    answered: frozenset[str]  # the global names that the model answers bind or change
    limits: Limits
    digest: str


def load_master(course: Course, assignment: str) -> Master:
    """Read the master itself, so that a corrected test counts without `backprop build`."""
    library, own = _library_digest(PACKAGE), course.root / LIBRARY
    if own.is_dir() and own != PACKAGE and _library_digest(own) != library:
        raise CourseError(
            f"This command comes from {PACKAGE}, which differs from the library that students get from {own}. "
            "Use `python start.py` in place of `backprop`, or install the course with `pip install -e .`."
        )
    source, blank, release = grading_versions(course, assignment)
    limits = Grading(config=course.config).limits

    cells = [(cell.source, cell.metadata.get("nbgrader"), cell.metadata.get("tags")) for cell in blank.cells]
    digest = hashlib.sha256(json.dumps([cells, repr(limits), library], sort_keys=True).encode())
    answers = list(filter(is_answer, source.cells))
    models = {name_of(cell): cell.source for cell in answers}
    code = [cell.source for cell in answers if cell.cell_type == "code"]
    data = {name for cell in filter(is_given, source.cells) for name in changed(cell.source) - _tools(cell.source)}
    answered = frozenset().union(*(changed(text) | (passed_on(text) & data) for text in code))
    return Master(assignment, blank, release, models, answered, limits, digest.hexdigest())


def _tools(source: str) -> frozenset[str]:
    """Functions and modules, which no answer changes by using them."""
    return defined(source).union(imported(source))


def _library_digest(package: Path) -> str:
    return digest_of(package, (module for pattern in CODE_THAT_DECIDES_MARKS for module in package.glob(pattern)))

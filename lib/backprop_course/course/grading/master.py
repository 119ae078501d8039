"""An assignment as grading needs it: the master without its answers, and a digest of all that decides a mark."""

import hashlib
import json
from dataclasses import dataclass

from nbformat import NotebookNode

from ..cells import is_answer, name_of
from ..files import digest_of
from ..folder import Course
from ..originals import PACKAGE
from ..release import grading_versions
from ..sources import changed_by, statements
from .kernels.limits import Limits
from .settings import Grading

CODE_THAT_DECIDES_MARKS = ("*.py", "checks/**/*.py", "course/cells.py", "course/sources.py", "course/grading/**/*.py")


@dataclass(frozen=True)
class Master:
    name: str
    blank: NotebookNode  # answers replaced by stubs; hidden tests still there
    release: NotebookNode  # what students were given
    rubrics: dict[str, str]  # the model answer and mark scheme of each written answer
    answered: frozenset[str]  # the global names that the model answers bind or change
    limits: Limits
    digest: str


def load_master(course: Course, assignment: str) -> Master:
    """Read the master itself, so that a corrected test counts without `backprop build`."""
    source, blank, release = grading_versions(course, assignment)
    limits = Grading(config=course.config).limits

    cells = [(cell.source, cell.metadata.get("nbgrader"), cell.metadata.get("tags")) for cell in blank.cells]
    digest = hashlib.sha256(json.dumps([cells, repr(limits), _library_digest()], sort_keys=True).encode())
    answers = list(filter(is_answer, source.cells))
    rubrics = {name_of(cell): cell.source for cell in answers if cell.cell_type == "markdown"}
    code = [each for cell in answers if cell.cell_type == "code" for each in statements(cell.source) or ()]
    answered = frozenset().union(*map(changed_by, code))
    return Master(assignment, blank, release, rubrics, answered, limits, digest.hexdigest())


def _library_digest() -> str:
    return digest_of(PACKAGE, (module for pattern in CODE_THAT_DECIDES_MARKS for module in PACKAGE.glob(pattern)))

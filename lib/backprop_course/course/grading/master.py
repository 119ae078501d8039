"""An assignment as grading needs it: the master without its answers, and a digest of all that decides a mark."""

import hashlib
import json
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError, ValidationError

from ..folder import Course, CourseError
from ..notebooks import read_notebook
from .cells import is_answer, name_of
from .kernels.limits import Limits
from .settings import Grading
from .sources import touched

PACKAGE = Path(__file__).parents[2]
CODE_THAT_DECIDES_MARKS = ("*.py", "checks/**/*.py", "course/grading/**/*.py")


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
    path = course.master(assignment)
    source = read_notebook(path)
    try:
        blank = _through(course, source, "LockCells ClearSolutions ClearOutput CheckCellMetadata ComputeChecksums")
        release = _through(course, blank, "ClearHiddenTests ClearMarkScheme")
    except (RuntimeError, ValueError, ValidationError, SchemaTooNewError, SchemaTooOldError) as error:
        raise CourseError(f"{path} is not a valid master: {error}") from error
    limits = Grading(config=course.config).limits

    cells = [(cell.source, cell.metadata.get("nbgrader"), cell.metadata.get("tags")) for cell in blank.cells]
    digest = hashlib.sha256(json.dumps([cells, repr(limits), _library_digest()], sort_keys=True).encode())
    answers = list(filter(is_answer, source.cells))
    rubrics = {name_of(cell): cell.source for cell in answers if cell.cell_type == "markdown"}
    answered = frozenset(name for cell in answers if cell.cell_type == "code" for name in touched(cell.source))
    return Master(assignment, blank, release, rubrics, answered, limits, digest.hexdigest())


def _through(course: Course, notebook: NotebookNode, preprocessors: str) -> NotebookNode:
    notebook = deepcopy(notebook)
    resources: dict[str, Any] = {}
    for name in preprocessors.split():
        notebook, resources = getattr(steps, name)(config=course.config)(notebook, resources)
    return notebook


def _library_digest() -> str:
    digest = hashlib.sha256()
    for pattern in CODE_THAT_DECIDES_MARKS:
        for module in sorted(PACKAGE.glob(pattern)):
            digest.update(module.read_bytes())
    return digest.hexdigest()

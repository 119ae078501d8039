"""From a master to the students' version, through nbgrader's own preprocessors with a guard at each end.

nbgrader_config.py names the classes here, so formgrader's Generate and Release buttons are guarded too.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.preprocessors import CheckCellMetadata, ClearHiddenTests, NbGraderPreprocessor
from traitlets.config import Config

from .folder import Course, CourseError
from .leaks import leaks, marker_faults, unmarked_answers
from .notebooks import KERNEL, read_notebook
from .stamp import stamp, worked_in

Resources = dict[str, Any]


class GuardedRelease(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader's own steps for generating an assignment, with a check before and after."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        folder = Path(resources["metadata"]["path"])
        strays = [path.name for path in sorted(folder.glob("[!._]*")) if path.name != f"{folder.name}.ipynb"]
        _refuse(folder.name, [f"{name} lies beside the master, and nbgrader would hand it out" for name in strays])
        _refuse(folder.name, marker_faults(nb))
        _, release = _versions(nb, resources, self.config)
        _refuse(folder.name, [*leaks(nb, release), *unmarked_answers(nb)])
        stamp(release)
        return release, resources


class ReleaseUntouched(ExchangeReleaseAssignment):  # type: ignore[misc]
    """The exchange's release, unless someone has solved the assignment in the release folder."""

    def init_src(self) -> None:
        super().init_src()
        for path in Path(self.src_path).glob("*.ipynb"):
            if worked_in(path):
                self.fail(f"Someone has worked in {path}. Move it elsewhere, and run `backprop build`.")


def student_version(course: Course, assignment: str) -> NotebookNode:
    """The assignment as students get it, made in memory: no file and no gradebook is touched."""
    with _in_memory(course, assignment) as (master, resources, config):
        return GuardedRelease(config=config).preprocess(master, resources)[0]


def grading_versions(course: Course, assignment: str) -> tuple[NotebookNode, NotebookNode, NotebookNode]:
    """The master; the same without its answers; and the students' version, unguarded, since nobody is given it."""
    with _in_memory(course, assignment) as (master, resources, config):
        return master, *_versions(master, resources, config)


@contextmanager
def _in_memory(course: Course, assignment: str) -> Iterator[tuple[NotebookNode, Resources, Config]]:
    path, config = course.master(assignment), deepcopy(course.config)
    config.SaveCells.enabled = False
    resources = {"metadata": {"path": str(path.parent)}, "nbgrader": {"assignment": assignment, "notebook": assignment}}
    try:
        yield read_notebook(path), resources, config
    except CourseError:
        raise
    except Exception as error:  # nbgrader reports a faulty master by many kinds of exception
        raise CourseError(f"{path} is not a valid master: {error}") from error


def _versions(master: NotebookNode, resources: Resources, config: Config) -> tuple[NotebookNode, NotebookNode]:
    """The master after nbgrader's steps, as it is before they clear the hidden tests, and at their end."""
    steps = GenerateAssignment.preprocessors.default()
    hiding = steps.index(ClearHiddenTests)

    def through(notebook: NotebookNode, steps: Iterable[Any]) -> NotebookNode:
        notebook = deepcopy(notebook)
        for step in steps:
            notebook, _ = step(config=config)(notebook, resources)
        return notebook

    blank = through(master, steps[:hiding])
    # Checking the metadata is the slowest step, and only the cells' text has changed since it was done.
    release = through(blank, (step for step in steps[hiding:] if step is not CheckCellMetadata))
    _tidy(release)
    return blank, release


def _tidy(release: NotebookNode) -> None:
    """Drop what the author's editor saved: widget state holds outputs, and a picture may be from a solution."""
    release.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in release.cells:
        if shown := {name: data for name, data in cell.pop("attachments", {}).items() if name in cell.source}:
            cell.attachments = shown


def _refuse(assignment: str, faults: Iterable[str]) -> None:
    if listed := "".join(f"\n  - {fault}" for fault in dict.fromkeys(faults)):
        raise CourseError(f"{assignment} can't be released:{listed}")

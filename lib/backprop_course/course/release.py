"""From a master to the students' version, through nbgrader's own preprocessors with a guard at each end.

nbgrader_config.py names the classes here, so formgrader's Generate and Release buttons are guarded too.
"""

from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.preprocessors import NbGraderPreprocessor

from .folder import Course, CourseError
from .leaks import leaks, marker_faults
from .notebooks import read_notebook
from .stamp import stamp, worked_in

Resources = dict[str, Any]
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class GuardedRelease(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader's own steps for generating an assignment, with a check before and after."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        folder = Path(resources["metadata"]["path"])
        strays = [path.name for path in sorted(folder.glob("[!._]*")) if path.name != f"{folder.name}.ipynb"]
        _refuse(folder.name, [f"{name} lies beside the master, and nbgrader would hand it out" for name in strays])
        _refuse(folder.name, marker_faults(nb))
        release = deepcopy(nb)
        for step in GenerateAssignment.preprocessors.default():
            release, resources = step(parent=self)(release, resources)
        _tidy(release)
        _refuse(folder.name, leaks(nb, release))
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
    path = course.master(assignment)
    config = deepcopy(course.config)
    config.SaveCells.enabled = False
    resources = {"metadata": {"path": str(path.parent)}, "nbgrader": {"assignment": assignment, "notebook": assignment}}
    try:
        return GuardedRelease(config=config).preprocess(read_notebook(path), resources)[0]
    except CourseError:
        raise
    except Exception as error:  # nbgrader reports a faulty master by many kinds of exception
        raise CourseError(f"nbgrader can't release {assignment}: {error}") from error


def _tidy(release: NotebookNode) -> None:
    """Drop what the author's editor saved: widget state holds outputs, and a picture may be from a solution."""
    release.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in release.cells:
        if shown := {name: data for name, data in cell.pop("attachments", {}).items() if name in cell.source}:
            cell.attachments = shown


def _refuse(assignment: str, faults: Iterable[str]) -> None:
    if listed := "".join(f"\n  - {fault}" for fault in dict.fromkeys(faults)):
        raise CourseError(f"{assignment} can't be released:{listed}")

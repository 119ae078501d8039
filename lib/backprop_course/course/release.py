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
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from .folder import Course, CourseError
from .leaks import leaks, marker_faults
from .notebooks import read_notebook
from .stamp import stamp, worked_in

Resources = dict[str, Any]
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class InspectMaster(NbGraderPreprocessor):  # type: ignore[misc]
    """Goes first: refuses bad markers and stray files, and keeps the master for SealRelease."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        folder = Path(resources["metadata"]["path"])
        strays = [path.name for path in sorted(folder.glob("[!._]*")) if path.name != f"{folder.name}.ipynb"]
        _refuse(resources, [f"{name} lies beside the master, and nbgrader would hand it out" for name in strays])
        _refuse(resources, marker_faults(nb))
        resources["master"] = deepcopy(nb)
        return nb, resources


class SealRelease(NbGraderPreprocessor):  # type: ignore[misc]
    """Goes last: drops what the author's editor left behind, refuses leaks, and stamps the release."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        # Saved widget state holds the master's outputs, and an attachment may be a picture from a solution.
        nb.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        for cell in nb.cells:
            if shown := {name: data for name, data in cell.pop("attachments", {}).items() if name in cell.source}:
                cell.attachments = shown
        _refuse(resources, leaks(resources.pop("master"), nb))
        stamp(nb)
        return nb, resources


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
    notebook = read_notebook(path)
    resources: Resources = {
        "metadata": {"name": assignment, "path": str(path.parent)},
        "nbgrader": {"assignment": assignment, "notebook": assignment},
    }
    stock = [step for step in GenerateAssignment.preprocessors.default() if step is not SaveCells]
    try:
        for step in (InspectMaster, *stock, SealRelease):
            notebook, resources = step(config=course.config).preprocess(notebook, resources)
    except CourseError:
        raise
    except Exception as error:  # nbgrader reports a faulty master by many kinds of exception
        raise CourseError(f"nbgrader can't release {assignment}: {error}") from error
    return notebook


def _refuse(resources: Resources, faults: Iterable[str]) -> None:
    if listed := "".join(f"\n  - {fault}" for fault in dict.fromkeys(faults)):
        raise CourseError(f"{resources['metadata']['name']} can't be released:{listed}")

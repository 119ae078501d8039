"""`backprop build`: regenerate assignments/ and the live-coding notebook."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from . import material
from .cells import exercise_of, name_of, points_of
from .files import write_together
from .folder import Course
from .lecture import live_copy
from .notebooks import notebook_bytes, read_notebook
from .release import student_version
from .stamp import stamp, started_as, worked_in

LECTURE_MASTER, LECTURE_LIVE = "notebooks/lecture/master.ipynb", "notebooks/lecture/live.ipynb"


def generated(course: Course) -> dict[Path, NotebookNode]:
    """Every generated notebook, as it should be."""
    notebooks = {course.release(name): student_version(course, name) for name in course.assignments()}
    if (course.root / LECTURE_MASTER).is_file():
        live = notebooks[course.root / LECTURE_LIVE] = live_copy(read_notebook(course.root / LECTURE_MASTER))
        stamp(live)
    return notebooks


def build(course: Course, *, check: bool = False) -> int:
    """Bring the generated files up to date; with `check`, only say whether they are.

    Everything is generated before anything is written, so a faulty master leaves all the old files in place.
    """
    notebooks = generated(course)
    fresh = {path: notebook_bytes(notebook) for path, notebook in notebooks.items()}
    orphans = [path for path in material.releases(course.root) if path not in fresh]
    changes: dict[Path, bytes] = {}
    failed = False
    for path in [*fresh, *orphans]:
        if path in fresh and path.is_file() and path.read_bytes().splitlines() == fresh[path].splitlines():
            state = "up to date"
        elif path in orphans:
            state, failed = "has no master; move or delete it", True
        elif path.exists() and worked_in(path):
            if check or not started_as(path, fresh[path]):
                state, failed = "someone has worked in it, so it is kept; move it elsewhere and build again", True
            else:
                state = "kept, with the work in it; its master has not changed"
        elif check:
            state, failed = "stale; run `backprop build`", True
        else:
            state, changes[path] = "written", fresh[path]
        print(f"{path.relative_to(course.root).as_posix()}: {state}")
        for note in _misstated_points(notebooks[path]) if path in notebooks else ():
            print(f"  Note: {note}.")
    write_together(changes)
    return int(failed)


def _misstated_points(notebook: NotebookNode) -> Iterator[str]:
    """Where the introduction or a task's heading gives other points than the cells' metadata does."""
    worth: defaultdict[str, float] = defaultdict(float, intro=sum(map(points_of, notebook.cells)))
    for cell in filter(points_of, notebook.cells):
        worth[f"{exercise_of(name_of(cell))}-task"] += points_of(cell)
    for cell in notebook.cells:
        stated = re.search(r"^(?:\*\*|#.*\()(\d+(?:\.\d+)?) points?\b", cell.source, re.MULTILINE)
        if (name := name_of(cell)) in worth and stated and abs(float(stated[1]) - worth[name]) > 1e-9:
            yield f"`{name}` says {stated[1]} points, but the cells give {worth[name]:g}"

"""`backprop build`: regenerate assignments/ and the live-coding notebook."""

from pathlib import Path

from . import material
from .files import write_together
from .folder import Course
from .lecture import live_copy
from .notebooks import notebook_bytes, read_notebook
from .release import student_version
from .stamp import stamp, started_as, worked_in

LECTURE_MASTER, LECTURE_LIVE = "notebooks/lecture/master.ipynb", "notebooks/lecture/live.ipynb"


def generated(course: Course) -> dict[Path, bytes]:
    """Every generated file, as it should be."""
    notebooks = {course.release(name): student_version(course, name) for name in course.assignments()}
    if (course.root / LECTURE_MASTER).is_file():
        live = notebooks[course.root / LECTURE_LIVE] = live_copy(read_notebook(course.root / LECTURE_MASTER))
        stamp(live)
    return {path: notebook_bytes(notebook) for path, notebook in notebooks.items()}


def build(course: Course, *, check: bool = False) -> int:
    """Bring the generated files up to date; with `check`, only say whether they are.

    Everything is generated before anything is written, so a faulty master leaves all the old files in place.
    """
    fresh = generated(course)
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
    write_together(changes)
    return int(failed)

"""Untouched copies of the course's notebooks, wherever this installation keeps them."""

from pathlib import Path

from nbformat import NotebookNode

from . import material
from .folder import CONFIG_FILE, Course
from .notebooks import notebook_bytes, read_notebook

PACKAGE = Path(__file__).parents[1]
LIBRARY = "lib/backprop_course"  # where a checkout or a bundle has the package


def home() -> Path:
    """A wheel or a bundle carries the notebooks inside the package. A checkout has them beside lib/."""
    return PACKAGE / material.INSIDE if (PACKAGE / material.INSIDE).is_dir() else PACKAGE.parents[1]


def blank_assignments(root: Path) -> dict[str, NotebookNode]:
    """Each assignment by name: fresh from its master if there is one, in case anyone has worked in assignments/."""
    if not (root / CONFIG_FILE).is_file():
        return {path.stem: read_notebook(path) for path in material.releases(root)}

    from .release import student_version  # only instructors need wait for nbgrader to load

    course = Course(root)
    return {name: student_version(course, name) for name in course.assignments()}


def handouts(root: Path) -> dict[str, bytes]:
    """The lessons and blank assignments, by their paths in a student's course folder."""
    lessons = {f"notebooks/{path.name}": path.read_bytes() for path in material.lessons(root)}
    blanks = blank_assignments(root).items()
    return lessons | {f"assignments/{name}/{name}.ipynb": notebook_bytes(notebook) for name, notebook in blanks}

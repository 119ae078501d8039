"""Reading and writing the course's own notebooks."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .folder import CourseError

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def read_notebook(path: Path) -> NotebookNode:
    """The notebook at `path`, or a CourseError that says why it can't be read."""
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except OSError as error:
        raise CourseError(f"{path} can't be read: {error.strerror}.") from error
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error.__cause__ or error}") from error
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The file that JupyterLab would save, the same on every system."""
    text: str = nbformat.writes(notebook)
    return f"{text}\n".encode()

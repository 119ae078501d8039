"""Reading and writing the course's own notebooks."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .folder import CourseError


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


def write_together(files: dict[Path, bytes]) -> None:
    """Write every file in full under another name before any takes its place, so a full disk spoils none."""
    drafts = {path: path.with_name(f".{path.name}.draft") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.is_file, drafts.values()):
            draft.unlink()

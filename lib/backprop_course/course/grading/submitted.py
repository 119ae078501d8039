"""Reading a handed-in notebook, which may come from any editor and need not be valid nbformat."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..files import MB
from ..stamp import release_of

LARGEST_MB = 250
MOST_CELLS = 1000
MOST_TEXT_MB = 20  # in the cells themselves, outputs aside


class Ungradable(Exception):
    """A submission that no mark can be given for. The message is the reason."""


@dataclass(frozen=True)
class SubmittedCell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    labels: tuple[str, ...] = ()  # its grade id and cell ids, the most telling first
    tags: dict[str, Any] = field(default_factory=dict)  # nbgrader's metadata
    outputs: tuple[dict[str, Any], ...] = ()
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Submitted:
    cells: tuple[SubmittedCell, ...]
    release: str | None  # the release that it started as, if it still says


def read_submitted(path: Path) -> Submitted:
    try:
        if path.stat().st_size > LARGEST_MB * MB:
            raise Ungradable(f"{path.name} is larger than {LARGEST_MB} MB")
        content = path.read_bytes()
        notebook = _mapping(json.loads(content))
    except OSError as error:
        raise Ungradable(f"{path.name} can't be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        if not content.strip():
            raise Ungradable(f"{path.name} is empty") from error
        raise Ungradable(f"{path.name} is cut off, damaged or not a notebook ({error})") from error
    cells = notebook.get("cells")
    if not isinstance(cells, list):
        raise Ungradable(f"{path.name} is not a notebook in Jupyter's format 4")
    if len(cells) > MOST_CELLS:
        raise Ungradable(f"{path.name} has more than {MOST_CELLS} cells")
    read = tuple(_cell(_mapping(cell)) for cell in cells)
    if sum(len(cell.source) for cell in read) > MOST_TEXT_MB * MB:
        raise Ungradable(f"the cells of {path.name} hold more than {MOST_TEXT_MB} MB of text")
    release = release_of({"metadata": _mapping(notebook.get("metadata"))})
    return Submitted(read, release)


def _cell(cell: dict[str, Any]) -> SubmittedCell:
    metadata = _mapping(cell.get("metadata"))
    tags = _mapping(metadata.get("nbgrader"))
    labels = (tags.get("grade_id"), cell.get("id"), metadata.get("id"))  # the last is Colab's
    outputs = cell.get("outputs")
    return SubmittedCell(
        kind=cell["cell_type"] if cell.get("cell_type") in ("code", "markdown") else "raw",
        source=text(cell.get("source")).replace("\r\n", "\n"),
        labels=tuple(label for label in labels if isinstance(label, str)),
        tags=tags,
        outputs=tuple(map(_mapping, outputs)) if isinstance(outputs, list) else (),
        attachments=_mapping(cell.get("attachments")),
    )


def text(value: Any) -> str:
    """A notebook's string or list of lines, as one string that can be written as UTF-8."""
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str)).encode(errors="replace").decode()


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

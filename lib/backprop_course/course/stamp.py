"""The stamp in a generated notebook, which names its release and shows whether anyone has worked in it.

Standard library only: the packaging hook loads this file before anything is installed.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def fingerprint(notebook: Mapping[str, Any]) -> str:
    """A digest of what the cells say. Running them, or adding an empty one, does not change it."""
    # The live-coding copy keeps its answers, its notes and the lecturer's earlier attempts in metadata.
    cells = [(c["cell_type"], "".join(c["source"]), c.get("metadata", {}).get("lecture")) for c in notebook["cells"]]
    said = json.dumps([cell for cell in cells if cell[1].strip() or cell[2]], sort_keys=True)
    return hashlib.sha256(said.encode()).hexdigest()[:16]


def stamp(notebook: Mapping[str, Any]) -> None:
    """Record a generated notebook's fingerprint in it, as the name of this release."""
    notebook["metadata"].setdefault("backprop_course", {})
    notebook["metadata"]["backprop_course"]["release"] = fingerprint(notebook)


def release_of(notebook: Mapping[str, Any]) -> str | None:
    """The release that a notebook started as, if it still says."""
    ours = notebook.get("metadata", {}).get("backprop_course")
    return ours.get("release") if isinstance(ours, Mapping) else None


def worked_in(path: Path) -> bool:
    """Whether the file differs from what was generated. One that can't be read may hold work too."""
    try:
        notebook = json.loads(path.read_bytes())
        return release_of(notebook) != fingerprint(notebook)
    except (ValueError, TypeError, KeyError, AttributeError):
        return True


def started_as(path: Path, release: bytes) -> bool:
    """Whether the file, worked in or not, began as this release."""
    try:
        return release_of(json.loads(path.read_bytes())) == release_of(json.loads(release))
    except (ValueError, AttributeError):
        return False

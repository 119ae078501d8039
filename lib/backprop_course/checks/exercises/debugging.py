"""Problem set 3: the training curves that students are to diagnose, without their recipes."""

import json
from importlib.resources import files
from typing import Any


def recorded(name: str) -> dict[str, Any]:
    """The curves of the "suspects", or of the unlabelled "runs"."""
    return dict(json.loads((files(__package__) / "recorded.json").read_text(encoding="utf-8"))[name])

"""A submission's outputs, made unable to act in the instructor's browser.

Formgrader puts HTML, SVG and JavaScript into its page as they are, and that page has the rights of the
instructor's Jupyter server.
"""

import re
from collections.abc import Iterable
from textwrap import fill
from typing import Any

from .kernels.limits import OUTPUTS_PER_CELL, TEXT_PER_CELL
from .kernels.protocol import CUT_SHORT
from .submitted import text

Output = dict[str, Any]

IMAGES = ("image/png", "image/jpeg")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
ESCAPES = re.compile(r"\x1b(\[[0-9;]*[A-Za-z])?")
WIDTH = 110


def inert_outputs(outputs: Iterable[Any], room: int) -> tuple[Output, ...]:
    """Plain text and bitmaps only, in at most about `room` characters."""
    kept: list[Output] = []
    for output in map(_inert_output, outputs):
        if output is None:
            continue
        room -= size_of([output])
        if room < 0 or len(kept) > OUTPUTS_PER_CELL:
            return (*kept, printed(CUT_SHORT))
        kept.append(output)
    return tuple(kept)


def _inert_output(output: Any) -> Output | None:
    if not isinstance(output, dict):
        return None
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    for kind in IMAGES:
        if BASE64.fullmatch(image := text(data.get(kind))):
            return {"output_type": "display_data", "data": {kind: image}, "metadata": {}}
    if shown := text(data.get("text/plain")):
        return printed(f"{wrapped(shown[: 2 * TEXT_PER_CELL])}\n")
    return printed(text(output["text"])) if "text" in output else None


def printed(words: str) -> Output:
    if len(words) > TEXT_PER_CELL + len(CUT_SHORT) + 1:
        words = words[:TEXT_PER_CELL] + CUT_SHORT
    return {"output_type": "stream", "name": "stdout", "text": ESCAPES.sub("", words)}


def size_of(outputs: Iterable[Output]) -> int:
    return sum(len(part) for output in outputs for part in (output.get("text", ""), *output.get("data", {}).values()))


def wrapped(words: str) -> str:
    """Formgrader does not wrap preformatted text."""
    return "\n".join(fill(line, WIDTH) if len(line) > WIDTH else line for line in words.splitlines())

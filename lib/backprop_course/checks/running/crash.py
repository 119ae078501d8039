"""A crash as the student should see it: their own lines, the error and the shapes, and none of our frames."""

from __future__ import annotations

import dis
import linecache
import os
import re
import sysconfig
import traceback
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from .tracing import PACKAGE, Trusted

_NOT_THEIRS = (PACKAGE, "<frozen", *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")))
_MOST_FRAMES, _MOST_NAMES, _LONGEST = 3, 8, 300


@dataclass(frozen=True)
class Crash:
    """`functions` are the student's own that were running, outermost first."""

    kind: type[BaseException]
    text: str
    functions: tuple[str, ...]
    excerpt: str

    @staticmethod
    def of(error: BaseException) -> Crash:
        frames, handed_over = [], False
        for frame, line in traceback.walk_tb(error.__traceback__):
            if handed_over := frame.f_code is Trusted.__call__.__code__:
                break  # what lies beyond may be a hidden test's own solution
            if not frame.f_code.co_filename.startswith(_NOT_THEIRS):
                frames.append((frame, line))
        message = re.sub(r", with gufunc signature \S+", "", str(error).strip())  # of no use to a learner
        message = message.replace(f"'{Trusted.__name__}'", "'function'")
        text = f"{type(error).__name__}: {message[:_LONGEST]}".removesuffix(": ")
        lines = list(dict.fromkeys(_quote(frame, line) for frame, line in frames[-_MOST_FRAMES:]))
        lines.append(f"{type(error).__name__} in the function called there" if handed_over else text)
        if frames and (shapes := _shapes(*frames[-1])):
            lines.append(shapes)
        return Crash(type(error), text, tuple(frame.f_code.co_name for frame, _ in frames), "\n".join(lines))


def _quote(frame: FrameType, line: int) -> str:
    source = linecache.getline(frame.f_code.co_filename, line, frame.f_globals).strip()[:_LONGEST]
    return f"In {frame.f_code.co_name}, line {line}" + (f":\n    {source}" if source else "")


def _shapes(frame: FrameType, line: int) -> str:
    """The shapes of the arrays, and the values of the indices, that the line reads."""
    names: list[str] = []
    for instruction in dis.get_instructions(frame.f_code):
        reads = "LOAD" in instruction.opname and not any(s in instruction.opname for s in ("ATTR", "METHOD", "CONST"))
        if reads and instruction.positions and instruction.positions.lineno == line:
            names += instruction.argval if isinstance(instruction.argval, tuple) else [instruction.argval]
    scope = frame.f_globals | dict(frame.f_locals)
    facts = [f"{name} {fact}" for name in dict.fromkeys(names) if name in scope and (fact := _fact(scope[name]))]
    return "\n".join(facts[:_MOST_NAMES])


def _fact(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"has shape {value.shape}" + (" and holds integers" if value.dtype.kind == "i" else "")
    if isinstance(value, (int, np.integer)) or value is None:
        return f"is {value}"
    if isinstance(value, (list, tuple, dict)):
        items = list(value.values() if isinstance(value, dict) else value)
        shapes = [str(item.shape) if isinstance(item, np.ndarray) else type(item).__name__ for item in items[:8]]
        count = f"is a {type(value).__name__} of {len(items)}"
        return f"{count}, holding {', '.join(shapes).replace('NoneType', 'None')}" if 0 < len(items) <= 8 else count
    return ""

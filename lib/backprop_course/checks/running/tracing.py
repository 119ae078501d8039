"""Watching the Python calls that an answer makes: into the course's library, or without end."""

from __future__ import annotations

import copy
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ... import activations, losses, network, propagation, training
from .. import numerical
from .operations import Watched

PACKAGE = os.path.dirname(network.__file__) + os.sep
_RUNNING = os.path.dirname(__file__) + os.sep
_NUMPY = os.path.dirname(np.__file__) + os.sep
# Only the student's own lines are counted: one plot, or one import, runs more lines than any answer.
_INSTALLED = (os.path.dirname(os.__file__) + os.sep, str(Path(_NUMPY).parent) + os.sep, "<frozen ")
_SOLVERS = {module.__file__ for module in (losses, propagation, training, numerical)}
_HARMLESS = {"epoch_order", "weights", "biases"}


class Endless(BaseException):
    """Raised inside an answer that has used up its lines. Not an Exception, so that the answer does not catch it."""


class Tracer:
    """A trace function. Lines are counted, not seconds, so a slow machine gives the same verdict as a fast one."""

    def __init__(self, lines: int, may_call: Collection[str]) -> None:
        self.lines_left = lines
        self.may_call = may_call
        self.library_call: str | None = None
        self.returned: dict[CodeType, list[Any]] = defaultdict(list)

    def run(self, function: Callable[[], Any]) -> Any:
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            return function()
        finally:
            sys.settrace(before)

    def _enter(self, frame: FrameType, event: str, _: Any) -> Any:
        file = frame.f_code.co_filename
        if not file.startswith(PACKAGE):
            return None if file.startswith(_INSTALLED) else self._step
        if not file.startswith(_RUNNING) and self._does_the_work(frame):
            self.library_call = self.library_call or frame.f_code.co_name
        return None

    def _does_the_work(self, frame: FrameType) -> bool:
        file, name = frame.f_code.co_filename, frame.f_code.co_name
        caller = frame.f_back
        while caller and caller.f_code.co_filename.startswith(_NUMPY):
            caller = caller.f_back
        calling = caller.f_code.co_filename if caller else ""
        if name in self.may_call or name in _HARMLESS or (calling.startswith(PACKAGE) and not _starts(caller)):
            return False
        if file == activations.__file__:
            return "activations" not in self.may_call
        return (file in _SOLVERS and (file != numerical.__file__ or name == "numerical_gradient")) or name == "predict"

    def _step(self, frame: FrameType, event: str, value: Any) -> Any:
        self.lines_left -= 1
        if self.lines_left < 0:
            raise Endless
        if event == "return" and isinstance(value, (float, np.ndarray)):
            self.returned[frame.f_code].append(value)
        return self._step


def _starts(frame: FrameType | None) -> bool:
    """Whether this frame is the one of ours that calls the answer, which may itself be the library's function."""
    return frame is not None and frame.f_code.co_filename.startswith(_RUNNING)


class Trusted:
    """A function that we hand to an answer. It runs untraced, and notes the first argument of each call."""

    def __init__(self, function: Callable[..., Any], seen: list[Any] | None = None) -> None:
        self.function, self.seen = function, seen
        self.__name__ = getattr(function, "__name__", "function")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            if self.seen is None or not args:
                return self.function(*args, **kwargs)
            first = args[0]
            self.seen.append(np.array(first) if isinstance(first, np.ndarray) else copy.copy(first))
            if isinstance(first, Watched):
                return first.like(self.function(np.asarray(first), *args[1:], **kwargs))
            return self.function(*args, **kwargs)
        finally:
            sys.settrace(tracer)

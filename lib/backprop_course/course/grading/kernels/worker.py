"""The kernel: runs cells as they come, a statement at a time. `python -m` of this module is an unconfined one."""

import __future__

import ast
import asyncio
import contextlib
import importlib
import inspect
import json
import linecache
import mmap
import os
import pkgutil
import random
import re
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from typing import Any, BinaryIO, NoReturn

import numpy as np
from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display

from ...files import MB
from .guard import FOUNDATIONS, Guard
from .namespace import Namespace
from .protocol import Request, encode
from .shell import Stream, make_shell

ERRORS_PER_CELL = 10
ELBOW_ROOM = 32 * MB
# These run the rest of the cell as one statement, and `%%timeit` forgets what it defines.
WRAPPER = re.compile(r"\A(\s*)%%(?:time|timeit|capture|prun)\b.*")
OUT_OF_MEMORY = encode({"out_of_memory": True})


class Worker:
    """Made before any fork, so that each kernel starts with the imports done."""

    def __init__(self) -> None:
        self.shell = make_shell()
        self.shell.builtin_trap.__enter__()  # for good: it provides `display` and `get_ipython`
        self.namespace = Namespace(self.shell.user_ns)
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.transform = TransformerManager().transform_cell  # not the shell's, which a cell can add to
        checks = importlib.import_module("backprop_course.checks")
        parts = [module.name for module in pkgutil.walk_packages(checks.__path__, f"{checks.__name__}.")]
        for name in (*FOUNDATIONS, *parts):
            importlib.import_module(name)
        self.guard = Guard()

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> NoReturn:
        self.replies = replies
        sys.path.append(os.getcwd())
        random.seed(0)  # so that grading again gives the same marks
        np.random.seed(0)
        self._say(encode({"ready": os.getpid()}))
        for line in requests:
            fields = json.loads(line)
            token = fields.pop("token")
            self._say(encode({"token": token, **self._run(Request(**fields))}))
        os._exit(0)

    def _say(self, message: bytes) -> None:
        self.replies.write(message)
        self.replies.flush()

    def _run(self, request: Request) -> dict[str, Any]:
        outputs = self.shell.outputs
        outputs.start()
        sys.stdout = sys.stderr = Stream(outputs)
        patched = self.guard.restore() if request.test else []
        with _default_warnings() if request.test else contextlib.nullcontext():
            errors = self._execute(request)
        self.namespace.keep(request.keep)
        self.namespace.put_back()
        if request.hidden:
            linecache.cache.pop(request.label, None)
        if request.test and (meanwhile := self.guard.restore()):
            patched += meanwhile
            errors = errors or [_describe(RuntimeError(f"{meanwhile[0]} was replaced while the test ran"), request)]
        self.shell.events.trigger("post_execute")  # draws the figures
        return {"outputs": outputs.items, "errors": errors, "report": outputs.report, "patched": patched[:10]}

    def _execute(self, request: Request) -> list[dict[str, Any]]:
        try:
            source = WRAPPER.sub(r"\1", request.source)
            code = self.transform(source)
            # IPython drops blank lines at the top; they go back so that line numbers are the cell's own.
            code = "\n" * source[: -len(source.lstrip())].count("\n") + code.lstrip("\n")
            linecache.cache[request.label] = (len(code), None, code.splitlines(keepends=True), request.label)
            cell = ast.parse(code, request.label)
        except Exception as error:
            return [_describe(error, request)]
        self.namespace.lend(cell, request.borrow)
        errors = []
        for statement in _one_import_each(cell.body):
            if statement.lineno in request.skip:
                continue
            if statement.lineno in request.hidden:
                self.namespace.set_aside(request.private)
            if not request.test:
                self._say(encode({"line": statement.lineno}))
            shown = statement is cell.body[-1] and not request.test and not code.rstrip().endswith(";")
            try:
                self._execute_statement(statement, request.label, shown)
            except BaseException as error:
                self._require_memory()
                errors.append(_describe(error, request))
                if request.test:
                    break
            self._require_memory()
        return errors[:ERRORS_PER_CELL]

    def _execute_statement(self, statement: ast.stmt, label: str, shown: bool) -> None:
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), label, "eval", self.flags)
        else:
            code = compile(ast.Module([statement], []), label, "exec", self.flags)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag  # holds for later cells, as in IPython
        value = eval(code, self.namespace.names)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if shown and value is not None:
            display(value)

    def _require_memory(self) -> None:
        """End the kernel if the memory is still full, or every later cell would fail for want of it."""
        try:
            mmap.mmap(-1, ELBOW_ROOM).close()
        except (OSError, MemoryError):
            self._say(OUT_OF_MEMORY)
            os._exit(1)


def _one_import_each(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """`import pandas, math` gives `math` even where there is no pandas."""
    for statement in body:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), statement) for name in statement.names)
        else:
            yield statement


@contextlib.contextmanager
def _default_warnings() -> Iterator[None]:
    """A student may have turned warnings into errors while debugging."""
    with warnings.catch_warnings(action="default"), np.errstate(all="warn", under="ignore"):
        yield


def _describe(error: BaseException, request: Request) -> dict[str, Any]:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    lines = [frame.lineno for frame in frames if frame.filename == request.label]
    if isinstance(error, SyntaxError) and error.filename == request.label:
        frames, lines = [], [error.lineno]
    message = "".join(traceback.format_exception_only(error))[:2000]
    return {
        "kind": next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"),
        "message": message,
        "trace": "".join(traceback.format_list([frame for frame in frames if frame.filename.startswith("<")][-8:]))[
            :4000
        ],
        "lines": lines[:20],
    }


def take_pipes(requests: int, replies: int) -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes out of the way, and leave the standard streams leading nowhere."""
    pipes = os.fdopen(os.dup(requests), "rb"), os.fdopen(os.dup(replies), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    return pipes


def _end_with(grader: int) -> NoReturn:
    import psutil

    with contextlib.suppress(psutil.Error):
        psutil.Process(grader).wait()
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the grader; here it would look like a failed test
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    Worker().serve(*take_pipes(0, 1))

"""Calling an answer on copies of its arguments, and keeping a record of each call."""

from __future__ import annotations

import copy
import dis
import inspect
import random
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, ValuesView
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from types import CodeType, FunctionType
from typing import Any, TypeAlias

import numpy as np

from ..numerical import leaves, mapped
from ..report import INTERFACE, Finding, named, quoted
from .crash import Crash
from .isolation import Printed, emptied, undrawn
from .operations import Operation, Watched
from .tracing import Endless, Tracer, Trusted

Case: TypeAlias = Mapping[str, Any]  # an answer's arguments by name, in the order in which it takes them

_MOST_LINES = 150_000  # ten times what a training loop written in plain Python needs on the largest case


class Refusal(Exception):
    """The answer cannot be examined any further, and earns no step."""

    def __init__(self, finding: Finding, attempted: bool = True) -> None:
        self.finding, self.attempted = finding, attempted


@dataclass(frozen=True, eq=False)
class Call:
    """`seen[name]` is what was passed to the function argument `name`; `changed` names the arguments it altered."""

    case: Case
    result: Any
    crash: Crash | None
    seen: Mapping[str, list[Any]]
    changed: tuple[str, ...]
    printed: str
    returned_inside: Mapping[CodeType, list[Any]]


class Student:
    """An answer. `student(*args)` gives its result, and ends the diagnosis if it crashes."""

    def __init__(self, function: Callable[..., Any], may_call: Collection[str], seed: int) -> None:
        self.function, self.may_call, self.seed = function, may_call, seed
        self.calls: list[Call] = []
        self.forgets: list[Any] = []  # the answer's own lists, dicts and arrays that each call is to find empty

    def __call__(self, *args: Any) -> Any:
        names = [*_parameters(self.function), *(f"argument {i + 1}" for i in range(len(args)))]
        call = self.run(dict(zip(names, args)))
        if call.crash:
            raise Refusal(Finding(INTERFACE, "Your function stops with an error.", excerpt=call.crash.excerpt))
        return call.result

    def run(self, case: Case, log: list[Operation] | None = None) -> Call:
        """Call the answer. Given a log, its arrays are Watched."""
        seen: dict[str, list[Any]] = defaultdict(list)
        lent = {name: mapped(partial(_lend, seen[name], log), value) for name, value in case.items()}
        tracer, printed = Tracer(_MOST_LINES, self.may_call), Printed()
        result, crash = None, None
        self._seed_global_states()
        try:
            with redirect_stdout(printed), redirect_stderr(printed), undrawn(), emptied(self.forgets):
                result = tracer.run(lambda: _settled(self.function(*lent.values())))
        except (Exception, SystemExit, Endless) as error:
            crash = Crash.of(error)
        changed = tuple(name for name in case if _differs(lent[name], case[name]))
        call = Call(case, result, crash, seen, changed, printed.shortened(), tracer.returned)
        if log is None:
            self.calls.append(call)
            self._refuse_non_answer(call, tracer)
        return call

    def _seed_global_states(self) -> None:
        """Each call finds the same global random numbers, so chance is never taken for something remembered."""
        np.random.seed(self.seed % 2**32)
        random.seed(self.seed)

    def _refuse_non_answer(self, call: Call, tracer: Tracer) -> None:
        crash = call.crash
        if tracer.library_call:
            used = "code" if tracer.library_call.startswith(("<", "_")) else f"`{tracer.library_call}`"
            raise Refusal(named(INTERFACE, "calls_library", f"Your function calls the course library's {used}."))
        if call.result is None and _is_stub(self.function):
            raise Refusal(Finding(INTERFACE, "Write your answer, and run its cell."), False)
        if crash is None:
            return
        if crash.kind is Endless:
            stopped = named(INTERFACE, "never_finishes", "Your function was stopped, far past the work that it needs.")
            raise Refusal(replace(stopped, excerpt=crash.excerpt.replace("\nEndless", "")))
        if crash.kind is NotImplementedError and len(crash.functions) > 1:
            raise Refusal(Finding(INTERFACE, f"Your function calls `{crash.functions[-1]}`, which is not written yet."))
        if crash.kind is NotImplementedError:
            raise Refusal(Finding(INTERFACE, "Your function still reaches `raise NotImplementedError`. Remove it."))
        if crash.kind is TypeError and not crash.functions and not _accepts(self.function, len(call.case)):
            wanted = quoted(call.case) if call.case else "no arguments"
            raise Refusal(named(INTERFACE, "wrong_signature", f"Your function is called with {wanted}."))


def _lend(seen: list[Any], log: list[Operation] | None, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy() if log is None else Watched.of(value.copy(), log)
    if isinstance(value, np.random.Generator):
        return copy.deepcopy(value)
    return Trusted(value, seen) if inspect.isroutine(value) or isinstance(value, (np.ufunc, partial)) else value


def _settled(result: Any, depth: int = 6) -> Any:
    """The result with its iterators run out and its arrays copied, so that later calls cannot alter it."""
    if isinstance(result, np.ndarray):
        return np.array(result)
    if not isinstance(result, (dict, list, tuple, Iterator, deque, ValuesView)):
        return result
    if not depth:
        return None
    if isinstance(result, dict):
        return {key: _settled(item, depth - 1) for key, item in result.items()}
    items = [_settled(item, depth - 1) for item in islice(result, 100_000)]
    return tuple(items) if isinstance(result, tuple) else items


def _differs(lent: Any, original: Any) -> bool:
    if isinstance(original, np.ndarray):
        return not isinstance(lent, np.ndarray) or lent.shape != original.shape or lent.tobytes() != original.tobytes()
    if isinstance(original, (list, tuple, dict)):
        now, before = list(leaves(lent)), list(leaves(original))
        return len(now) != len(before) or any(map(_differs, now, before))
    return isinstance(original, (int, float, str, np.generic)) and lent is not original


def _is_stub(function: Callable[..., Any]) -> bool:
    """Whether the body does nothing but `pass`, return None or raise NotImplementedError."""
    if not isinstance(function, FunctionType):
        return False
    code = function.__code__
    busy = any(i.opname.startswith(("LOAD_FAST", "STORE", "LOAD_DEREF")) for i in dis.get_instructions(code))
    return not busy and set(code.co_names) <= {"NotImplementedError"}


def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters) if isinstance(function, FunctionType) else []


def _accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True

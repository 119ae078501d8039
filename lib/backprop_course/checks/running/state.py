"""Finding out whether an answer's result depends on the calls made before."""

import dis
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

from ..numerical import close, factor, flat, same
from .isolation import emptied
from .student import Call, Student


def memory(function: Callable[..., Any]) -> list[Any]:
    """The lists, dicts and arrays that outlive a call and that the function, or one that it calls, can reach."""
    found: list[Any] = []
    queue: list[Any] = [function]
    visited = set()
    while queue:
        value = queue.pop()
        if id(value) in visited:
            continue
        visited.add(id(value))
        if isinstance(value, (list, dict, set, np.ndarray)):
            found.append(value)
        elif isinstance(value, FunctionType) and value.__globals__ is getattr(function, "__globals__", None):
            queue += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values(), vars(value) or None]
            queue += [value.__globals__.get(name) for name in _globals_read(value)]
            with suppress(ValueError):  # a cell that is still empty
                queue += [cell.cell_contents for cell in value.__closure__ or ()]
    return found


def outside_data(function: Callable[..., Any]) -> list[str]:
    """The notebook's variables that hold numbers and that the function reads."""
    if not isinstance(function, FunctionType):
        return []
    return [name for name in _globals_read(function) if flat(function.__globals__.get(name)).size]


def _globals_read(function: FunctionType) -> list[str]:
    inner = [const for const in function.__code__.co_consts if isinstance(const, type(function.__code__))]
    instructions = [i for code in (function.__code__, *inner) for i in dis.get_instructions(code)]
    return list(dict.fromkeys(i.argval for i in instructions if i.opname == "LOAD_GLOBAL"))


def keeps_state(student: Student, calls: Sequence[Call]) -> bool:
    """`calls` begin with two of the same shapes, which a store kept by shape confuses."""
    if any(_unrepeatable(student, call) for call in calls[1::-1]):
        return True
    kept = memory(student.function)
    return bool(kept) and any(_remembers(student, call, kept) for call in calls[:3])


def _unrepeatable(student: Student, call: Call) -> bool:
    second = student.run(call.case)
    if bool(second.crash) != bool(call.crash):
        return True
    if same(second.result, call.result):
        return False
    first, then, last = (flat(c.result) for c in (call, second, student.run(call.case)))
    if not first.shape == then.shape == last.shape:
        return True
    # An unfilled `np.empty` differs from call to call too, but only in some layers, and by leaps.
    moves = (then - first, last - then)
    steady = np.abs(moves[0]).max() > 1e-9 and (close(*moves) or factor(*moves[::-1]) is not None)
    return bool(steady or np.mean(first != then) > 0.9)


def _remembers(student: Student, call: Call, kept: list[Any]) -> bool:
    """Whether the answer fills its stores when it finds them empty, and then gives another result."""
    with emptied(kept):
        fresh = student.run(call.case)
        filled = any(store.any() if isinstance(store, np.ndarray) else store for store in kept)
    return filled and not fresh.crash and (bool(call.crash) or not same(fresh.result, call.result))

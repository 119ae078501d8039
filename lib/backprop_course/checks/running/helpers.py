"""Standing right functions in for a student's earlier ones, so that one mistake costs marks once."""

import builtins
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FunctionType
from typing import Any

from .tracing import Trusted


@contextmanager
def replaced(answer: Callable[..., Any], right: Mapping[str, Any]) -> Iterator[None]:
    """While this lasts, the answer's notebook has `right[name]` for each name, under any alias or as any default.

    A notebook's functions share their globals, so calls made through other functions are covered too. A variable
    that hides a built-in function, such as `sum = 0`, is put aside.
    """
    inner = inspect.unwrap(answer.func if isinstance(answer, partial) else answer)
    scope: dict[str, Any] = getattr(inner, "__globals__", {})
    shadowed = {name: value for name, value in vars(builtins).items() if name in scope and callable(value)}
    by_name = {name: value for name, value in shadowed.items() if not callable(scope[name]) and name[0] != "_"}
    by_name |= {name: _trusted(value) for name, value in right.items() if scope.get(name) is not answer}
    by_id = {id(scope[name]): stand_in for name, stand_in in by_name.items() if callable(scope.get(name))}
    aliases = {name: by_id[id(value)] for name, value in scope.items() if id(value) in by_id}
    own = [f for f in (inner, *scope.values()) if isinstance(f, FunctionType) and f.__globals__ is scope]
    with ExitStack() as undo:
        for function in own:
            if function.__defaults__:
                undo.callback(setattr, function, "__defaults__", function.__defaults__)
                function.__defaults__ = tuple(by_id.get(id(value), value) for value in function.__defaults__)
        for name, stand_in in (aliases | by_name).items():
            if name in scope:
                undo.callback(scope.__setitem__, name, scope[name])
            else:
                undo.callback(scope.pop, name, None)
            scope[name] = stand_in
        yield


def _trusted(value: Any) -> Any:
    return Trusted(value) if callable(value) and not isinstance(value, type) else value

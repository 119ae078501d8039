"""Arrays that note each NumPy operation done with them. They show what a crashing answer was computing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arguments import Array


@dataclass
class Operation:
    """One operation: its NumPy name, copies of its numeric operands, and whether it raised."""

    name: str
    operands: list[Array]
    failed: bool = True


class Watched(np.ndarray[Any, np.dtype[Any]]):
    """An array whose results are Watched too, and share its log."""

    log: list[Operation]

    @staticmethod
    def of(value: Any, log: list[Operation]) -> Any:
        if not isinstance(value, (np.ndarray, np.floating)):
            return value
        watched = np.asarray(value).view(Watched)
        watched.log = log
        return watched

    def like(self, value: Any) -> Any:
        return Watched.of(value, self.log)

    def __array_finalize__(self, source: Any) -> None:
        self.log = getattr(source, "log", [])

    def _logged(self, name: str, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
        operation = Operation(name, [np.array(arg) for arg in args if isinstance(arg, (np.ndarray, float, int))])
        self.log.append(operation)
        result = function(*map(_plain, args), **{key: _plain(value) for key, value in kwargs.items()})
        operation.failed = False
        return self.like(result)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        name = ufunc.__name__ if method == "__call__" else method
        return self._logged(name, getattr(ufunc, method), inputs, kwargs)

    def __array_function__(self, func: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        return self._logged(func.__name__, func, args, kwargs)

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other, out)

    def __setitem__(self, index: Any, value: Any) -> None:
        self._logged("store", lambda array, item: array.__setitem__(index, item), (self, value), {})


def _plain(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return np.asarray(value) if isinstance(value, Watched) else value

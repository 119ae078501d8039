"""Notices, and undoes, changes to the checker and to what it is built on."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import is_
from types import FunctionType
from typing import Any

FOUNDATIONS = ("builtins", "math", "numpy", "numpy.linalg", "numpy.random", "numpy.testing")
UNWATCHED = ("_", "__warningregistry__")  # Python itself changes these
SLIPS = ("numpy.random.seed",)  # put back without a word: `np.random.seed = 0` is common, and gains nothing


@dataclass(frozen=True)
class _Table:
    """The entries that a module, class or dictionary had at the start."""

    label: str
    owner: Any
    live: Mapping[Any, Any]
    keys: tuple[Any, ...]
    values: tuple[Any, ...]


class Guard:
    """Remembers the library as it is when made. New entries, such as a student's own activation, are let be."""

    def __init__(self) -> None:
        ours = [name for name in sys.modules if _is_library(name)]
        names = (*ours, *FOUNDATIONS)
        self._tables = [_Table("sys.modules", sys.modules, sys.modules, names, tuple(map(sys.modules.get, names)))]
        self._tables += [_table(name, sys.modules[name]) for name in names]
        self._tables += [table for name in ours for table in _inner_tables(name)]
        self._code = {
            value: (f"{table.label}.{key}", value.__code__)
            for table in self._tables
            for key, value in zip(table.keys, table.values)
            if isinstance(value, FunctionType) and _is_library(value.__module__)
        }

    def restore(self) -> list[str]:
        """Put back whatever has been replaced, and give its names."""
        changed = []
        for table in self._tables:
            if all(map(is_, map(table.live.get, table.keys), table.values)):
                continue
            for key, value in zip(table.keys, table.values):
                if table.live.get(key) is not value:
                    changed.append(f"{table.label}.{key}")
                    if isinstance(table.live, dict):
                        table.live[key] = value
                    else:
                        setattr(table.owner, key, value)
        for function, (label, code) in self._code.items():
            if function.__code__ is not code:
                changed.append(label)
                function.__code__ = code
        return [name for name in changed if name not in SLIPS]


def _is_library(module: str | None) -> bool:
    return f"{module}.".startswith("backprop_course.") and not f"{module}.".startswith("backprop_course.course.")


def _table(label: str, owner: Any) -> _Table:
    live = owner if isinstance(owner, dict) else vars(owner)
    keys = tuple(key for key in live if key not in UNWATCHED)
    return _Table(label, owner, live, keys, tuple(map(live.get, keys)))


def _inner_tables(module: str) -> Iterator[_Table]:
    for name, value in vars(sys.modules[module]).items():
        own_class = isinstance(value, type) and value.__module__ == module
        if own_class or (isinstance(value, dict) and name.isupper()):
            yield _table(f"{module}.{name}", value)

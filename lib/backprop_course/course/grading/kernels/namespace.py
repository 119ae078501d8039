"""The notebook's globals, shared by the student's code and the tests, without either spoiling the other's."""

import ast
import builtins
import contextlib
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np

MISSING = object()


class Namespace:
    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self._kept: dict[str, Any] = {}
        self._set_aside: dict[str, Any] = {}

    def keep(self, names: Iterable[str]) -> None:
        """Remember what the master has just meant by these names."""
        self._kept |= {name: _copy(self.names[name]) for name in names if name in self.names}

    def lend(self, test: ast.Module, names: Iterable[str]) -> None:
        """Make `test` read the master's or Python's meaning of these names; the student's functions keep their own."""
        for name in names:
            if name in self._kept or (name in self.names and hasattr(builtins, name)):
                alias = f"{name} as given"
                self.names[alias] = _copy(self._kept[name]) if name in self._kept else getattr(builtins, name)
                _rename(test, name, alias)

    def set_aside(self, names: Iterable[str]) -> None:
        for name in names:
            self._set_aside.setdefault(name, self.names.get(name, MISSING))

    def put_back(self) -> None:
        while self._set_aside:
            name, value = self._set_aside.popitem()
            if value is MISSING:
                self.names.pop(name, None)
            else:
                self.names[name] = value


def _rename(node: ast.AST, name: str, alias: str) -> None:
    if isinstance(node, ast.Name) and node.id == name:
        node.id = alias
    elif isinstance(node, ast.FunctionDef | ast.Lambda) and name in _parameters(node.args):
        _rename(node.args, name, alias)  # only its defaults read the global
    else:
        for child in ast.iter_child_nodes(node):
            _rename(child, name, alias)


def _parameters(arguments: ast.arguments) -> list[str]:
    return [each.arg for each in ast.iter_child_nodes(arguments) if isinstance(each, ast.arg)]


def _copy(value: Any) -> Any:
    """Data are copied, so that a change in place does not reach the test either."""
    if isinstance(value, np.ndarray | list | tuple | dict | set):
        with contextlib.suppress(Exception):
            return deepcopy(value)
    return value

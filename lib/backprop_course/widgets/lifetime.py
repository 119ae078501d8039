"""Closes what a cell made when that cell runs again or is deleted, so that nothing piles up or keeps playing."""

from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

_closers: dict[str, list[Callable[[], None]]] = {}


def close_with_cell(close: Callable[[], None]) -> None:
    """Call `close` when the cell that is running now is replaced. Outside a kernel there is no cell."""
    shell: Any = get_ipython()
    if not hasattr(shell, "kernel"):
        return
    if _before_cell not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _before_cell)
    _closers.setdefault(_cell(shell.kernel.get_parent()), []).append(close)


def _cell(request: dict[str, Any]) -> str:
    """JupyterLab names the cell. For a client that does not, the same code is taken to be the same cell."""
    return str(request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code"))


def _before_cell(_: object) -> None:
    shell: Any = get_ipython()
    request = shell.kernel.get_parent()
    for cell in [_cell(request), *request.get("metadata", {}).get("deletedCells", [])]:
        for close in _closers.pop(cell, []):
            close()

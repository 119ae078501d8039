"""What a cell of a master or a release is for, read from its nbgrader metadata."""

from collections.abc import Mapping
from typing import Any

Cell = Mapping[str, Any]


def _tags(cell: Cell) -> Mapping[str, Any]:
    tags: Mapping[str, Any] = cell["metadata"].get("nbgrader", {})
    return tags


def name_of(cell: Cell) -> str:
    """The grade id, or the cell id of a cell that has none."""
    return str(_tags(cell).get("grade_id") or cell.get("id", ""))


def exercise_of(name: str) -> str:
    """`forward-test` and `forward` both belong to the exercise `forward`."""
    return name.partition("-")[0]


def has_type(cell: Cell) -> bool:
    return any(_tags(cell).get(role) for role in ("solution", "grade", "task", "locked"))


def is_answer(cell: Cell) -> bool:
    return bool(_tags(cell).get("solution"))


def is_task(cell: Cell) -> bool:
    return bool(_tags(cell).get("task"))


def is_graded(cell: Cell) -> bool:
    return bool(_tags(cell).get("grade")) or is_task(cell)


def is_test(cell: Cell) -> bool:
    return is_graded(cell) and cell["cell_type"] == "code" and not is_answer(cell) and not is_task(cell)


def is_given(cell: Cell) -> bool:
    """Read-only code that grading runs, and that is not a test."""
    skipped = "skip-execution" in cell["metadata"].get("tags", ())
    return cell["cell_type"] == "code" and not (is_answer(cell) or is_test(cell) or skipped)


def points_of(cell: Cell) -> float:
    return float(_tags(cell).get("points", 0)) if is_graded(cell) else 0.0

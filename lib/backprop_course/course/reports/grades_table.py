"""grades.csv: a row for each student and a column for each exercise. An empty cell is never a 0."""

from ..grading.results import Result, Status
from ..lms.spreadsheet import as_text, write_number
from .pages import Outline

AWAITING_MARKS = "awaiting marks"


def status_of(result: Result) -> str:
    """Work is not called graded until its total is final."""
    return AWAITING_MARKS if result.status is Status.GRADED and not result.final else result.status.value


def header(outline: Outline) -> list[str]:
    return [
        "student",
        "name",
        "lms_id",
        "status",
        "total",
        "out_of",
        "late",
        "late_penalty",
        *outline.exercises,
        "notes",
    ]


def row(outline: Outline, result: Result, lms_id: str) -> list[str]:
    scores = {exercise.name: exercise.score for exercise in result.exercises}
    return [
        *map(as_text, (result.student, result.name, lms_id)),
        status_of(result),
        _cell(result.total),
        _cell(result.max_score),
        "late" if result.late else "",
        _cell(result.late_penalty if result.late and result.final else None),
        *(_cell(scores.get(name)) for name in outline.exercises),
        as_text(" | ".join(filter(None, dict.fromkeys((result.reason, *result.flags, *result.notes))))),
    ]


def _cell(points: float | None) -> str:
    return "" if points is None else write_number(points)

"""Open an LMS's exported gradebook, whichever LMS it is from."""

from pathlib import Path

from ..folder import Course, CourseError
from . import canvas, moodle
from .gradebook import Gradebook
from .spreadsheet import read_table


def read_gradebook(course: Course, assignment: str, path: Path, column: str | None = None) -> Gradebook:
    if table := read_table(path, canvas.is_header):
        return canvas.CanvasGradebook(table, assignment, set(course.assignments()) - {assignment}, column)
    if table := read_table(path, moodle.is_header):
        return moodle.MoodleWorksheet(table, column)
    raise CourseError(
        f"{path.name} is neither a Canvas gradebook (with the columns Student and ID) nor a Moodle grading worksheet "
        "(with Identifier)."
    )

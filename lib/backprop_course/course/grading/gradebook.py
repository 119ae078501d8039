"""nbgrader's gradebook: opening it, keeping it in step with a master, and entering marks. Each change is one commit."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nbgrader import api
from nbgrader.utils import is_locked

from ..cells import Cell, is_answer, is_graded, is_task, name_of, points_of
from ..environment import put_scripts_on_path
from ..folder import Course, CourseError
from .master import Master
from .record import Record


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    put_scripts_on_path()  # nbgrader runs `alembic` to make a new gradebook
    with api.Gradebook(course.directory.db_url, course.directory.course_id) as gradebook:
        yield gradebook


def register(gradebook: api.Gradebook, master: Master, discard: bool = False) -> None:
    """Make the gradebook's cells those of the master. Marks and comments on cells that remain are kept.

    nbgrader's own way, `generate_assignment`, rewrites the release and refuses to add or remove a cell once there
    are submissions. `discard` allows the loss of marks by hand on cells that have gone.
    """
    gradebook.update_or_create_assignment(master.name)
    kernelspec = json.dumps(master.blank.metadata.get("kernelspec", {}))
    notebook = gradebook.update_or_create_notebook(master.name, master.name, kernelspec=kernelspec)
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells]
    existing = {(type(row), row.name): row for row in rows}
    for cell in master.blank.cells:
        for table, columns in _rows_for(cell):
            row = existing.pop((table, name_of(cell)), None)
            if row is None:
                _add_row(gradebook, notebook, table(name=name_of(cell), **columns))
            else:
                for column, value in columns.items():
                    setattr(row, column, value)
    if not discard and (marked := sorted({row.name for row in existing.values() if _marked_by_hand(gradebook, row)})):
        gradebook.db.rollback()
        raise CourseError(
            f"The master no longer has {', '.join(marked)}, where you have entered marks or comments. Give the cell "
            f"its old id back, or discard them with `backprop grade {master.name} --force`."
        )
    for row in existing.values():
        for table in (api.Grade, api.Comment):
            gradebook.db.query(table).filter(table.cell_id == row.id).delete()
        gradebook.db.delete(row)
    gradebook.db.commit()


def _marked_by_hand(gradebook: api.Gradebook, row: Any) -> bool:
    grades = gradebook.db.query(api.Grade).filter_by(cell_id=row.id)
    comments = gradebook.db.query(api.Comment).filter_by(cell_id=row.id)
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    return marked or any(comment.manual_comment for comment in comments)


def _rows_for(cell: Cell) -> Iterator[tuple[Any, dict[str, Any]]]:
    kind = {"cell_type": cell["cell_type"]}
    if is_graded(cell):
        yield api.TaskCell if is_task(cell) else api.GradeCell, kind | {"max_score": points_of(cell)}
    if is_answer(cell):
        yield api.SolutionCell, {}
    if checksum := cell["metadata"].get("nbgrader", {}).get("checksum"):
        yield api.SourceCell, kind | {"locked": is_locked(cell), "source": cell["source"], "checksum": checksum}


def _add_row(gradebook: api.Gradebook, notebook: api.Notebook, row: Any) -> None:
    row.id = api.new_uuid()
    row.notebook_id = notebook.id
    gradebook.db.add(row)
    for submission in notebook.submissions:
        if isinstance(row, api.GradeCell | api.TaskCell):
            gradebook.db.add(api.Grade(cell_id=row.id, notebook_id=submission.id))
        if isinstance(row, api.SolutionCell | api.TaskCell):
            gradebook.db.add(api.Comment(cell_id=row.id, notebook_id=submission.id))


def find_submission(gradebook: api.Gradebook, assignment: str, student: str) -> api.SubmittedNotebook | None:
    try:
        return gradebook.find_submission_notebook(assignment, assignment, student)
    except api.MissingEntry:
        return None


def rows_of(gradebook: api.Gradebook, table: Any, submission: api.SubmittedNotebook) -> dict[str, Any]:
    """A submission's grades or comments by cell name, in one query."""
    query = gradebook.db.query(api.BaseCell.name, table).join(table, table.cell_id == api.BaseCell.id)
    return dict(query.filter(table.notebook_id == submission.id).all())


def holds(grades: Mapping[str, api.Grade], record: Record) -> bool:
    """Whether the gradebook's automatic scores are the record's."""
    return {name: grade.auto_score for name, grade in grades.items()} == record.scores


def enter(
    gradebook: api.Gradebook,
    assignment: str,
    student: str,
    full_name: str | None,
    record: Record,
    before: Record | None,
) -> None:
    """Replace the automatic scores. A manual mark stays, and needs a new look if the work under it has changed,
    unless the new automatic score agrees with it.
    """
    row = gradebook.db.get(api.Student, student)
    if row is None:
        gradebook.db.add(api.Student(id=student, last_name=full_name))
        gradebook.db.flush()
    elif not (row.first_name or row.last_name):
        row.last_name = full_name
    submission = find_submission(gradebook, assignment, student)
    if submission is None:
        with gradebook.db.no_autoflush:  # or SQLAlchemy warns of the order in which nbgrader adds the rows
            gradebook.update_or_create_submission(assignment, student)
        submission = gradebook.find_submission_notebook(assignment, assignment, student)
    for name, grade in rows_of(gradebook, api.Grade, submission).items():
        if grade.manual_score is None:
            grade.needs_manual_grade = record.scores[name] is None
        elif before is None or before.marked_on.get(name) != record.marked_on.get(name):
            grade.needs_manual_grade = grade.manual_score != record.scores[name]
        grade.auto_score = record.scores[name]
    for name, comment in rows_of(gradebook, api.Comment, submission).items():
        blank = record.failure is None and name not in record.answers and record.scores.get(name, 0) is not None
        comment.auto_comment = "No response." if blank else None
    if before is None or (before.failure, before.flags) != (record.failure, record.flags):
        ours = before is not None and bool(before.failure or before.flags)
        submission.flagged = bool(record.failure or record.flags or (submission.flagged and not ours))
    gradebook.db.commit()

"""Each student's result, from the gradebook and the grading records. Export and the reports read nothing else."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from nbgrader import api

from ..cells import exercise_of, is_answer, is_graded, is_test, name_of, points_of
from ..folder import Course
from ..lms.origins import ids_of_other_assignments, origin
from ..places import Places, excluded, students_who_handed_in
from .gradebook import find_submission, holds, open_gradebook, rows_of
from .lateness import late_penalty, read_timestamp
from .master import Master
from .record import Finding, Record, Verdict, read_record

__all__ = ["Exercise", "Finding", "Mark", "Result", "Status", "read_results"]


class Status(Enum):
    GRADED = "graded"
    NOT_HANDED_IN = "not handed in"
    COULD_NOT_BE_GRADED = "could not be graded"
    NOT_GRADED_YET = "not graded yet"  # never graded, or the submission or the master has changed since


@dataclass(frozen=True)
class Mark:
    """One graded cell. Every field may be shown to the student."""

    cell: str
    score: float | None  # with extra credit; None while it waits for the instructor
    max_score: float
    written: bool = False  # marked by hand, not by a test
    overridden: bool = False  # a test whose score the instructor has replaced
    extra_credit: float = 0.0
    passed: bool | None = None  # the test's own verdict; None for a written answer
    hidden: bool = False  # it failed in a hidden test
    error: str | None = None  # why it failed, when there is no finding to say so
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Exercise:
    name: str
    marks: tuple[Mark, ...]
    answer: str | None = None  # the student's own source or Markdown; None if not attempted
    comment: str | None = None  # the instructor's

    @property
    def written(self) -> bool:
        return all(mark.written for mark in self.marks)

    @property
    def score(self) -> float | None:
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return sum(scores) if len(scores) == len(self.marks) else None

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)


@dataclass(frozen=True)
class Result:
    student: str
    name: str  # for display: the LMS's or the gradebook's name, or else the id
    status: Status
    max_score: float
    reason: str | None = None  # why it could not be graded, or is not graded yet
    exercises: tuple[Exercise, ...] = ()  # in the master's order; empty unless graded
    notes: tuple[str, ...] = ()  # repairs, which the student may see
    flags: tuple[str, ...] = ()  # why the instructor should look; not for the student
    late: bool = False  # by timestamp, or by the LMS's marker
    seconds_late: float = 0.0  # by timestamp only
    late_penalty: float = 0.0
    notebook: Path | None = None  # the autograded notebook, which holds hidden tests and rubrics

    @property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(mark for exercise in self.exercises for mark in exercise.marks)

    @property
    def unmarked(self) -> tuple[str, ...]:
        """The cells that wait for the instructor: written answers, and manual marks on work that has since changed."""
        return tuple(mark.cell for mark in self.marks if mark.score is None)

    @property
    def final(self) -> bool:
        return self.status is Status.GRADED and not self.unmarked

    @property
    def score_so_far(self) -> float:
        """The marks given so far, before any late penalty."""
        return sum(mark.score or 0.0 for mark in self.marks)

    @property
    def total(self) -> float | None:
        """The grade, less any late penalty. None unless it is final."""
        return self.score_so_far - self.late_penalty if self.final else None


def read_results(course: Course, master: Master, students: Iterable[str] | None = None) -> Iterator[Result]:
    """The results of `students`, by default of all who handed in or are in the gradebook, one at a time by id."""
    assignment = master.name
    with open_gradebook(course) as gradebook:
        names = {row.id: " ".join(filter(None, (row.first_name, row.last_name))) for row in gradebook.students}
        if students is None:
            enrolled = set(names) - ids_of_other_assignments(course, assignment) - excluded(course)
            students = enrolled.union(students_who_handed_in(course, assignment))
        for student in sorted(students):
            yield _result(gradebook, master, Places(course, assignment, student), names.get(student))


def why_stale(gradebook: api.Gradebook, master: Master, places: Places, record: Record | None) -> str | None:
    """Why a submission must be graded (again), or None if its record stands."""
    submission = find_submission(gradebook, master.name, places.student)
    if record is None or submission is None or not places.autograded.exists():
        return "`backprop grade` has not graded it"
    if record.submission != places.digest(places.files()):
        return "the submitted files have changed since it was graded"
    if record.master != master.digest:
        return "the master, the library or the limits have changed since it was graded"
    if not holds(rows_of(gradebook, api.Grade, submission), record):
        return "the gradebook's automatic scores are not those of its last grading"
    return None


def _result(gradebook: api.Gradebook, master: Master, places: Places, name: str | None) -> Result:
    source = origin(places.course, master.name, places.student)
    result = Result(
        student=places.student,
        name=(source.name if source else None) or name or places.student,
        status=Status.NOT_HANDED_IN,
        max_score=sum(map(points_of, master.blank.cells)),
        flags=tuple(source.problems) if source else (),
        late=bool(source and source.late),
    )
    if not places.submitted.is_dir():
        return result
    record = read_record(places.record)
    stale = why_stale(gradebook, master, places, record)
    if stale or record is None:
        return replace(result, status=Status.NOT_GRADED_YET, reason=stale)

    submission = gradebook.find_submission_notebook(master.name, master.name, places.student)
    exercises = _exercises(gradebook, master, submission, record)
    result = replace(
        result,
        status=Status.GRADED,
        exercises=exercises,
        notes=record.notes,
        flags=result.flags + record.flags,
        notebook=places.autograded,
    )
    # What could not be graded can still be marked by hand, cell by cell.
    if record.failure and result.unmarked:
        result = replace(result, status=Status.COULD_NOT_BE_GRADED, reason=record.failure, exercises=())
    return _with_lateness(result, places, submission.assignment)


def _with_lateness(result: Result, places: Places, submission: api.SubmittedAssignment) -> Result:
    """Worked out on reading, so that a new due date, an extension or a written mark counts at once."""
    try:
        handed_in = read_timestamp(places)
    except ValueError:
        return replace(result, flags=(*result.flags, "timestamp.txt holds no date, so lateness is not known."))
    if handed_in is None or submission.assignment.duedate is None:
        return result
    seconds = max(0.0, (handed_in - submission.duedate).total_seconds())
    penalty = late_penalty(places.course, places.student, result.score_so_far, seconds)
    return replace(result, late=result.late or seconds > 0, seconds_late=seconds, late_penalty=penalty)


def _exercises(
    gradebook: api.Gradebook, master: Master, submission: api.SubmittedNotebook, record: Record
) -> tuple[Exercise, ...]:
    grades = rows_of(gradebook, api.Grade, submission)
    comments = rows_of(gradebook, api.Comment, submission)
    marks: dict[str, list[Mark]] = {}
    answers: dict[str, list[str]] = {}
    remarks: dict[str, list[str]] = {}
    for cell in master.blank.cells:
        name = name_of(cell)
        if is_graded(cell):
            mark = _mark(name, points_of(cell), is_test(cell), grades[name], record.verdicts.get(name))
            marks.setdefault(exercise_of(name), []).append(mark)
        if is_answer(cell) and name in record.answers:
            answers.setdefault(exercise_of(name), []).append(record.answers[name])
        if name in comments and comments[name].manual_comment:
            remarks.setdefault(exercise_of(name), []).append(comments[name].manual_comment)
    return tuple(
        Exercise(
            name, tuple(its), "\n\n".join(answers.get(name, [])) or None, "\n\n".join(remarks.get(name, [])) or None
        )
        for name, its in marks.items()
    )


def _mark(name: str, points: float, test: bool, grade: api.Grade, verdict: Verdict | None) -> Mark:
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    extra = grade.extra_credit or 0.0
    mark = Mark(
        cell=name,
        score=None if score is None or grade.needs_manual_grade else score + extra,
        max_score=points,
        written=not test,
        overridden=test and grade.manual_score is not None,
        extra_credit=extra,
    )
    if verdict is None:
        return mark
    return replace(mark, passed=verdict.passed, hidden=verdict.hidden, error=verdict.error, findings=verdict.findings)

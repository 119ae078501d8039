"""The record of where each imported submission came from, kept out of the reach of submitted files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from ..files import write_together
from ..folder import Course
from ..places import Places

Lms = Literal["canvas", "moodle", "plain"]


@dataclass(frozen=True)
class Sender:
    """A student or group as a download names them.

    `lms_id` is Canvas's user id (its anonymous id if `anonymous`), Moodle's participant or group id,
    or, in a plain download, the name again.
    """

    lms: Lms
    lms_id: str
    name: str
    anonymous: bool = False

    @property
    def key(self) -> tuple[str, str, bool]:
        """What identifies them, whatever their name."""
        return self.lms, self.lms_id, self.anonymous


@dataclass(frozen=True)
class Origin(Sender):
    """What intake knows of a submission."""

    late: bool = False  # Canvas's marker
    problems: tuple[str, ...] = ()  # files that could not be taken in
    file_ids: tuple[int, ...] = ()  # Canvas's, notebooks first
    suffix: str = ""  # of the first of those files, whose name Canvas gives to the feedback
    digest: str = ""  # of the files as they last came from the LMS
    downloads: tuple[str, ...] = ()  # fingerprints of the downloads that held this student


def imports_folder(course: Course) -> Path:
    """Inside submitted/, so that it is moved, ignored and protected with it; nbgrader passes over the dot."""
    return course.root / str(course.directory.submitted_directory) / ".imports"


def origin(course: Course, assignment: str, student: str) -> Origin | None:
    """Where a submission came from; None if it came through nbgrader's exchange or by hand."""
    path = _record(course, assignment, student)
    if not path.exists():
        return None
    fields = json.loads(path.read_text(encoding="utf-8"))
    for name in ("problems", "file_ids", "downloads"):
        fields[name] = tuple(fields[name])
    return Origin(**fields)


def origins(course: Course, assignment: str) -> dict[str, Origin]:
    """The origin of every imported submission, by student id."""
    students = sorted(folder.name for folder in imports_folder(course).glob("[!.]*"))
    return {student: found for student in students if (found := origin(course, assignment, student))}


def ids_of_other_assignments(course: Course, assignment: str) -> set[str]:
    """Student ids in nbgrader's gradebook that must not read as "not handed in" for this assignment.

    Moodle's numbers and anonymous ids hold for one assignment only; and in Canvas, someone may have
    handed this one in under another name.
    """
    here = origins(course, assignment)
    keys = {record.key for record in here.values()}
    elsewhere = (origins(course, other) for other in course.assignments() if other != assignment)
    return {
        student
        for records in elsewhere
        for student, record in records.items()
        if (record.lms == "moodle" or record.anonymous or record.key in keys)
        and not Places(course, assignment, student).submitted.exists()
    }


def save_origin(course: Course, assignment: str, student: str, record: Origin) -> None:
    write_together({_record(course, assignment, student): json.dumps(asdict(record), indent=1).encode()})


def _record(course: Course, assignment: str, student: str) -> Path:
    return imports_folder(course) / student / assignment / "origin.json"

"""Lateness, from the timestamp that nbgrader's exchange writes and the gradebook's due date and extension."""

import re
import shutil
from datetime import datetime

from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from ..files import write_together
from ..folder import Course
from ..places import RECEIPTS, TIMESTAMP, Places
from .gradebook import find_submission


def read_timestamp(places: Places) -> datetime | None:
    """The time of handing in, in UTC. ValueError if the file holds something else."""
    path = places.submitted / TIMESTAMP
    text = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
    # nbgrader would read a time zone that stands apart, " +0100", as 100 seconds.
    handed_in: datetime | None = parse_utc(re.sub(r" (?=[+-]\d)", "", text)) if text else None
    return handed_in


def late_penalty(course: Course, student: str, score: float, seconds_late: float) -> float:
    """What the course's late-submission plugin takes off `score`."""
    if seconds_late <= 0:
        return 0.0
    plugin = AssignLatePenalties(config=course.config).plugin_class(config=course.config)
    return min(max(float(plugin.late_submission_penalty(student, score, seconds_late) or 0), 0.0), score)


def save_lateness(gradebook: Gradebook, places: Places, penalty: float) -> None:
    """Put the timestamp and the penalty where formgrader and nbgrader's own commands look."""
    submission = find_submission(gradebook, places.assignment, places.student)
    if submission is None:
        return
    try:
        handed_in = read_timestamp(places)
    except ValueError:
        handed_in = None
    submission.assignment.timestamp = handed_in
    if (submission.late_submission_penalty or 0.0) != penalty:
        shutil.rmtree(places.feedback, ignore_errors=True)  # it shows the old total
    submission.late_submission_penalty = penalty or None
    gradebook.db.commit()
    for name in RECEIPTS:
        original, copy = places.submitted / name, places.autograded.with_name(name)
        if original.is_file() and not original.is_symlink():
            write_together({copy: original.read_bytes()})
        else:
            copy.unlink(missing_ok=True)

"""`backprop export`: the marks as a plain table and in the LMS's own file, the feedback, and the class page."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from .folder import Course, CourseError
from .grading.master import load_master
from .grading.results import Result, Status, read_results
from .lms.feedback_zips import FEEDBACK_ZIPS, FeedbackZips
from .lms.gradebook import Gradebook, Matching
from .lms.gradebook_file import read_gradebook
from .lms.origins import Sender, origins
from .lms.spreadsheet import write_csv, write_number
from .places import students_who_handed_in
from .reports import grades_table
from .reports.class_page import CLASS_PAGE, ClassPicture
from .reports.feedback import feedback_notebook, feedback_page
from .reports.pages import outline_of
from .wording import counted, listing, printable

GRADES = "grades.csv"
FILES = {
    GRADES: "A column for each exercise.",
    "canvas-gradebook.csv": "In Canvas, choose Grades > Import.",
    "moodle-gradebook.csv": 'In Moodle, choose "Upload grading worksheet", before the feedback.',
    FEEDBACK_ZIPS["canvas"]: 'On the assignment\'s page in Canvas, choose "Re-Upload Submissions".',
    FEEDBACK_ZIPS["moodle"]: 'In Moodle, choose "Upload multiple feedback files in a zip".',
    FEEDBACK_ZIPS["plain"]: "Each student's feedback page.",
    CLASS_PAGE: "How the class did, and what to teach again.",
}
_NO_MARK = {
    grades_table.AWAITING_MARKS: "Awaiting your marks in formgrader",
    Status.COULD_NOT_BE_GRADED.value: "Could not be graded",
    Status.NOT_GRADED_YET.value: "Not graded yet (run `backprop grade`)",
    Status.NOT_HANDED_IN.value: "Not handed in",
}
_WITHOUT_GRADEBOOK = {
    "canvas": "For marks that Canvas imports, add --gradebook and the CSV from Grades > Export.",
    "moodle": "For marks and feedback that Moodle imports, add --gradebook and its grading worksheet.",
}


def export(course: Course, assignment: str, *, gradebook: Path | None, column: str | None, out: Path | None) -> int:
    """Write everything into `out`. The status is 1 if a gradebook was given and no mark could be put in it."""
    own_folder = course.exports(assignment)
    out = out or own_folder
    if column and not gradebook:
        raise CourseError("--column names a column of the file given with --gradebook.")
    if gradebook and gradebook.resolve() in [(out / name).resolve() for name in FILES]:
        raise CourseError(f"{gradebook} would be written over. Give a fresh export from your LMS, kept elsewhere.")
    job = _Export(course, assignment, read_gradebook(course, assignment, gradebook, column) if gradebook else None)

    # Written aside and then moved, so that a failure leaves no mixture of old and new files to upload.
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=out) as aside:
        job.write(Path(aside))
        written = [name for name in FILES if Path(aside, name).exists()]
        for name in FILES:
            if name in written:
                Path(aside, name).replace(out / name)
            elif out == own_folder:  # elsewhere, a file of that name may be the instructor's own
                (out / name).unlink(missing_ok=True)

    lines = [f"{assignment}: {counted(len(job.totals), 'final mark')}."]
    for remark, students in job.remarks.items():
        # Statuses can be looked up in grades.csv; the other remarks are made only here.
        lines.append(f"  {remark}: {listing(students) if remark in _NO_MARK.values() else ', '.join(students)}.")
    lines.append(f"In {out}:")
    for name in filter(lambda name: (out / name).exists(), FILES):
        lines.append(f"  {name:<22}{FILES[name] if name in written else 'Not from this export: do not upload it.'}")
    print("\n".join(map(printable, lines + job.closing)))
    return int(job.gradebook is not None and not job.rows_filled)


class _Export:
    """One pass over the results. Only each student's total and name are kept, so memory stays flat."""

    def __init__(self, course: Course, assignment: str, gradebook: Gradebook | None) -> None:
        master = load_master(course, assignment)
        self.results = partial(read_results, course, master)
        self.outline = outline_of(master)
        self.origins = origins(course, assignment)
        self.senders: dict[str, Sender] = {
            student: self.origins.get(student) or Sender("plain", student, student)
            for student in students_who_handed_in(course, assignment)
        }
        if not self.senders:
            raise CourseError(f"Nobody has handed in {assignment}. Run `backprop grade {assignment} DOWNLOAD` first.")
        self.gradebook = gradebook
        self.matching = gradebook.match(self.senders) if gradebook else Matching()
        if gradebook and not self.matching.people:
            student, reason = next(iter(self.matching.unmatched.items()))
            raise CourseError(f"No submission has a row in {gradebook.name}. For {student}, {reason}.")
        self.picture = ClassPicture(self.outline)
        self.totals: dict[str, float] = {}
        self.rows_filled = 0
        self.remarks: defaultdict[str, list[str]] = defaultdict(list)
        self.closing: list[str] = []

    def write(self, folder: Path) -> None:
        with FeedbackZips(folder) as zips:
            write_csv(folder / GRADES, self._table(zips))
        self.picture.write(folder)
        lms = next((sender.lms for sender in self.senders.values() if sender.lms != "plain"), None)
        if unfinished := len(self.remarks.get(_NO_MARK[grades_table.AWAITING_MARKS], ())):
            self.closing.append(f'Feedback says "Not final" for {unfinished}. Finish marking before you upload it.')
        if self.gradebook:
            self._fill(self.gradebook, folder / f"{self.gradebook.lms}-gradebook.csv")
        elif lms:
            self.closing.append(_WITHOUT_GRADEBOOK[lms])

    def _table(self, zips: FeedbackZips) -> Iterator[list[str]]:
        yield grades_table.header(self.outline)
        for result, lms_id in self._everyone():
            self.picture.add(result)
            if result.total is None:
                self.remarks[_NO_MARK[grades_table.status_of(result)]].append(result.student or result.name)
            else:
                self.totals[result.student] = result.total
                if result.flags:
                    self.remarks[f"Final, but flagged for a look (see {GRADES})"].append(result.student)
            if result.status in (Status.GRADED, Status.COULD_NOT_BE_GRADED):
                self._send_feedback(result, zips)
            yield grades_table.row(self.outline, result, lms_id)

    def _everyone(self) -> Iterator[tuple[Result, str]]:
        """Each result and its LMS id. Where the LMS's roll tells who handed in nothing, it replaces nbgrader's."""
        absent = self.matching.absent
        for result in self.results(None if absent is None else self.senders):
            people = self.matching.people.get(result.student, [])
            origin = self.origins.get(result.student)
            lms_id = origin.lms_id if origin and origin.lms != "plain" else " ".join(p.lms_id for p in people)
            if len(people) == 1 and result.student not in self.matching.groups:
                result = replace(result, name=people[0].name or result.name)  # Canvas's file names run it together
            yield replace(result, late=result.late or any(person.late for person in people)), lms_id
        for person in absent or []:
            yield Result("", person.name, Status.NOT_HANDED_IN, self.outline.points, person.closed), person.lms_id

    def _send_feedback(self, result: Result, zips: FeedbackZips) -> None:
        page = feedback_page(self.outline, result)
        zips.add_plain(result.student, page)
        origin = self.origins.get(result.student)
        if origin and origin.file_ids:
            zips.add_for_canvas(origin, page, partial(feedback_notebook, self.outline, result))
        elif origin and origin.lms == "canvas":
            self.remarks["Canvas takes no feedback file for a text or link submission"].append(result.student)
        elif self.gradebook and self.gradebook.lms == "moodle":
            # Never by the download's number alone: it may be a group's, which Moodle would take for a participant's.
            zips.add_for_moodle(self.matching.people.get(result.student, []), page)

    def _fill(self, gradebook: Gradebook, path: Path) -> None:
        for student, reason in self.matching.unmatched.items():
            self.remarks[f"Not put in {gradebook.name} ({reason})"].append(student)
        filled = gradebook.fill(self.matching, self.totals, self.outline.points)
        self.remarks |= filled.remarks
        self.rows_filled = len(filled.marks)
        if not filled.marks:
            self.closing.append(f"No mark could be put in {gradebook.name}, so there is nothing to import.")
            return
        write_csv(path, gradebook.rows(filled.marks))
        maximum = next(iter(filled.marks)).maximum
        scale = f"scaled to its maximum of {write_number(maximum)}" if maximum else "unscaled, as it gives no maximum"
        scale = "" if maximum == self.outline.points else f", {scale}"
        self.closing.append(
            f'{path.name} has {counted(self.rows_filled, "mark")} under "{gradebook.column}"{scale}. '
            "Importing it changes nobody else's."
        )

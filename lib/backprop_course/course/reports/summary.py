"""What `backprop grade` prints at the end."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ..grading.record import OTHER_FILE
from ..grading.results import Result, Status
from ..wording import listing, printable

LINES_PER_STUDENT = 4


@dataclass
class Summary:
    assignment: str
    graded_now: int
    unchanged: int
    counts: Counter[Status] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    names: dict[str, list[str]] = field(default_factory=lambda: {"Not handed in": [], "Late": []})
    repaired: int = 0
    unmarked: int = 0
    automatic_points: float = 0.0

    def add(self, result: Result) -> None:
        self.counts[result.status] += 1
        self.repaired += any(not note.startswith(OTHER_FILE) for note in result.notes)
        self.unmarked += bool(result.unmarked)
        if tests := [mark for mark in result.marks if mark.passed is not None]:
            self.scores.append(sum(mark.max_score for mark in tests if mark.passed))
            self.automatic_points = sum(mark.max_score for mark in tests)
        if result.status is Status.NOT_HANDED_IN:
            self.names["Not handed in"].append(result.student)
        if result.late:
            self.names["Late"].append(result.student)
        reasons = [f"{result.status.value.capitalize()}: {result.reason}."] if result.reason else []
        reasons += result.flags
        if len(reasons) > LINES_PER_STUDENT:
            reasons[LINES_PER_STUDENT - 1 :] = [f"And {len(reasons) - LINES_PER_STUDENT + 1} more: see formgrader."]
        if reasons:
            self.looks.append("\n    ".join([f"  {result.student}", *(" ".join(each.split()) for each in reasons)]))

    def text(self, class_page: Path) -> str:
        counts = ", ".join(f"{self.counts[status]} {status.value}" for status in Status if self.counts[status])
        lines = [f"{self.assignment}: {counts} ({self.graded_now} done now, {self.unchanged} unchanged)."]
        if self.scores:
            spread = f"median {median(self.scores):g}, from {min(self.scores):g} to {max(self.scores):g}"
            lines.append(f"Automatic marks, out of {self.automatic_points:g}: {spread}.")
        if self.repaired:
            lines.append(f"With repairs or notes: {self.repaired}. Formgrader and the feedback list them.")
        lines += [f"{title}: {listing(names)}." for title, names in self.names.items() if names]
        if self.looks:
            lines += ["", f"Needs a look ({len(self.looks)}):", *self.looks]
        lines += ["", f"The class at a glance: {class_page}"]
        if self.unmarked:
            lines.append(f"Waiting for your marks: {self.unmarked}. In `backprop lab`, open Nbgrader > Formgrader.")
        lines.append(f"{'Then' if self.unmarked else 'Next'}: backprop export {self.assignment}")
        return printable("\n".join(lines))

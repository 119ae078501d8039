"""What Canvas's and Moodle's gradebook files have in common: find each submission's rows, and fill them in.

Only rows that get a mark are written. An LMS leaves alone what a file omits, so nothing can be erased
by an empty cell, or set back by a cell that has gone stale since the file was exported.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..folder import CourseError
from .origins import Lms, Sender
from .spreadsheet import read_number, words, write_number

CANVAS_TEST_STUDENT = "Student, Test"


@dataclass(frozen=True)
class Person:
    """A student's row. `logins` holds whatever else identifies them; `closed` says why it takes no mark."""

    lms_id: str
    name: str
    logins: frozenset[str]
    score: str
    maximum: float | None
    cells: tuple[str, ...]
    closed: str = ""
    late: bool = False


class Unmatched(Exception):
    """Why a submission has no row."""


@dataclass
class Matching:
    """Each student id's rows (several, for a group), or why it has none."""

    people: dict[str, list[Person]] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)
    groups: set[str] = field(default_factory=set)  # those of which only one member's row is known
    absent: list[Person] | None = None  # who handed in nothing; None unless every submission's people are known


@dataclass
class Filled:
    """The rows to write, and the students to mention under each remark."""

    marks: dict[Person, str] = field(default_factory=dict)
    remarks: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Gradebook(ABC):
    """An LMS's exported file, read for one assignment."""

    lms: Lms

    def __init__(self, name: str, column: str, people: Iterable[Person]) -> None:
        self.name = name
        self.column = column
        self.people: dict[str, Person] = {}
        for person in people:
            if self.people.setdefault(person.lms_id, person) != person:
                raise CourseError(f"{name} has two different rows for {person.lms_id}. Export it again.")
        self._by_login: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_name: defaultdict[tuple[str, ...], list[Person]] = defaultdict(list)
        for person in self.people.values():
            self._by_name[tuple(sorted(words(person.name)))].append(person)
            for login in {login.strip().casefold() for login in person.logins}:
                self._by_login[login].append(person)

    @abstractmethod
    def rows(self, marks: Mapping[Person, str]) -> list[list[str]]:
        """The file to import, holding these marks and no others."""

    @abstractmethod
    def _find_own(self, sender: Sender) -> list[Person]:
        """The rows for a submission that came from this LMS."""

    def _adjust(self, score: float, person: Person) -> tuple[float, str]:
        """The score as this LMS will take it, and a remark if one is due."""
        return score, ""

    def _is_for_more(self, sender: Sender, person: Person) -> bool:
        """Whether the submission stands for further students, whose rows can't be told."""
        return False

    def match(self, senders: Mapping[str, Sender]) -> Matching:
        """Find each student's rows. Nothing is guessed: where two could be meant, neither is."""
        matching = Matching()
        claims: defaultdict[Person, list[str]] = defaultdict(list)
        for student, sender in senders.items():
            try:
                matching.people[student] = self._find(sender)
            except Unmatched as reason:
                matching.unmatched[student] = str(reason)
            for person in matching.people.get(student, []):
                claims[person].append(student)
        for students in claims.values():
            for student in students if len(students) > 1 else []:
                matching.people.pop(student, None)
                matching.unmatched[student] = "several submissions belong to one row"
        matching.groups = {s for s, people in matching.people.items() if self._is_for_more(senders[s], people[0])}
        if not matching.unmatched and not matching.groups:
            matching.absent = [p for p in self.people.values() if p not in claims and p.name != CANVAS_TEST_STUDENT]
        return matching

    def fill(self, matching: Matching, totals: Mapping[str, float], out_of: float) -> Filled:
        """Put the final `totals` in their rows, scaled from `out_of` to the LMS's maximum."""
        filled = Filled()
        for student, people in matching.people.items():
            for person in people if student in totals else []:
                if person.closed:
                    filled.remarks[f"Left as it is, because {person.closed}"].append(student)
                    continue
                scale = person.maximum / out_of if person.maximum and out_of else 1.0
                score, remark = self._adjust(round(totals[student] * scale, 2), person)
                filled.marks[person] = write_number(score)
                if remark:
                    filled.remarks[remark].append(student)
                if student in matching.groups:
                    filled.remarks["Seems to be a group's; check that the other members get the mark"].append(student)
                if person.score and read_number(person.score) != score:
                    change = f"{student} ({person.score} to {filled.marks[person]})"
                    filled.remarks["Replaces an earlier score"].append(change)
        return filled

    def _find(self, sender: Sender) -> list[Person]:
        if sender.lms == self.lms:
            return self._find_own(sender)
        if sender.lms != "plain":
            raise Unmatched(f"the work came from {sender.lms.title()}")
        found = self._by_login.get(sender.name.casefold()) or self._by_name.get(tuple(sorted(words(sender.name))))
        if not found or not words(sender.name):
            raise Unmatched("no row has this login, id, e-mail address or full name")
        if len(found) > 1:
            raise Unmatched("several rows have this name; name the work by login instead")
        return found


def read_maximum(cell: str, file: str, row: str) -> float:
    maximum = read_number(cell)
    if maximum is None:
        raise CourseError(f"In {file}, row {row!r}: the maximum {cell!r} is not a clear number, like 100 or 12.5.")
    return maximum


def with_local_parts(logins: Iterable[str]) -> frozenset[str]:
    """`ada@example.edu` is also known as `ada`."""
    return frozenset(form for login in logins for form in (login, login.partition("@")[0]) if form.strip())

"""Moodle's offline grading worksheet, in any language, and the names under which it takes feedback back."""

import re
from collections import defaultdict
from collections.abc import Mapping

from ..folder import CourseError
from .gradebook import Gradebook, Matching, Person, Unmatched, read_maximum, with_local_parts
from .origins import Sender
from .spreadsheet import Table, as_text, read_number, words, write_number

# "Participant 30871", or its translation, which may have no space.
_IDENTIFIER = re.compile(r"\s*[^\d,;\t\"]+\d+\s*")
_ENGLISH = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_FEWEST_COLUMNS = 6  # of a worksheet as Moodle writes it


def is_header(row: list[str], next_row: list[str]) -> bool:
    """In English, by its titles; in any other language, by the participant below it."""
    translated = sum(bool(cell.strip()) for cell in row) >= _FEWEST_COLUMNS and not re.search(r"\d", "".join(row))
    return ["identifier"] in map(words, row) or (translated and bool(_IDENTIFIER.fullmatch("".join(next_row[:1]))))


class MoodleWorksheet(Gradebook):
    lms = "moodle"

    def __init__(self, table: Table, column: str | None) -> None:
        self._table = table
        self._identifier = table.find("Identifier") or 0
        rows = [row for row in table.rows if _IDENTIFIER.fullmatch(row[self._identifier])]
        self._grade = _grade_column(table, rows, column)
        self._is_english = table.find("Grade") is not None
        if (maximum := self._column("Maximum grade", self._grade + 1)) is None:
            raise CourseError(f"{table.name} has no 'Maximum grade'. Set Moodle to grade in points, not on a scale.")
        self._maximum = maximum
        self._name = self._column("Full name", 1)
        self._comments = self._column("Feedback comments", len(table.header) - 1)
        self._changeable = table.find("Grade can be changed")
        self._status = table.find("Status")
        self._logins = [table.find("Username"), table.find("ID number")]
        if self._is_english and table.find("Last modified (grade)") is None:
            raise CourseError(f"{table.name} has lost its column 'Last modified (grade)', which Moodle needs.")
        super().__init__(table.name, table.header[self._grade], map(self._person, rows))

        # Translated, the group's column is any of those between the name and the grade.
        group = table.find("Group")
        group_columns = [group] if group is not None else [] if self._is_english else range(2, self._grade)
        self._groups: defaultdict[str, dict[str, list[Person]]] = defaultdict(dict)  # by squashed, then full name
        for person in self.people.values():
            for name in filter(_squashed, {person.cells[index].strip() for index in group_columns}):
                self._groups[_squashed(name)].setdefault(name, []).append(person)
        self._by_group = group is not None

    def rows(self, marks: Mapping[Person, str]) -> list[list[str]]:
        """Every column stays, and comments stay to the letter: an empty one would erase Moodle's."""
        spelled = {tuple(words(title)): title for title in _ENGLISH}
        rows = [[spelled.get(tuple(words(title)), title) for title in self._table.header]]
        for person in filter(marks.__contains__, self.people.values()):
            row = [cell if index == self._comments else as_text(cell) for index, cell in enumerate(person.cells)]
            row[self._identifier] = row[self._identifier].strip()
            row[self._grade] = marks[person]
            row[self._maximum] = write_number(person.maximum or 0)
            rows.append(row)
        return rows

    def match(self, senders: Mapping[str, Sender]) -> Matching:
        self._by_group |= any(_squashed(sender.name) in self._groups for sender in senders.values())
        return super().match(senders)

    def _find_own(self, sender: Sender) -> list[Person]:
        """A group's folder bears the group's id, which may well be some participant's too."""
        if alike := self._groups.get(_squashed(sender.name)):
            if len(alike) > 1 and sender.name not in alike:
                raise Unmatched("several groups have nearly this name")
            return alike.get(sender.name) or next(iter(alike.values()))
        person = self.people.get(sender.lms_id)
        if self._by_group and not (person and person.name and _squashed(person.name) in _squashed(sender.name)):
            raise Unmatched("no row has this group")
        if not person:
            raise Unmatched("no row has this participant number")
        return [person]

    def _adjust(self, score: float, person: Person) -> tuple[float, str]:
        if person.maximum is not None and score > person.maximum:
            return person.maximum, "Cut to the maximum, as Moodle passes over anything higher"
        return score, "" if score else "Check after importing, as some versions of Moodle pass over a 0"

    def _column(self, title: str, place: int) -> int | None:
        """A column by its English title or, in another language, by its usual place."""
        return self._table.find(title) if self._is_english or place >= len(self._table.header) else place

    def _person(self, row: list[str]) -> Person:
        def cell(index: int | None) -> str:
            return "" if index is None else row[index].strip()

        lms_id = re.sub(r"\D", "", cell(self._identifier))
        addresses = (text for text in row[: self._grade] if "@" in text)
        logins = with_local_parts([*addresses, *map(cell, self._logins)])
        maximum = read_maximum(cell(self._maximum), self._table.name, cell(self._identifier))
        closed = "its grade is locked in Moodle" if cell(self._changeable).casefold() in {"no", "false"} else ""
        late = "late" in words(cell(self._status))  # as in "Submitted for grading - 2 hours late"
        return Person(lms_id, cell(self._name), logins, cell(self._grade), maximum, tuple(row), closed, late)


def _grade_column(table: Table, rows: list[list[str]], wanted: str | None) -> int:
    """By title; else the column before the maximum, which is the last to hold one number in every row."""
    if (found := table.find("Grade")) is not None or (wanted and (found := table.find(wanted)) is not None):
        return found
    for index in reversed(range(2, len(table.header))):
        maxima = {read_number(row[index]) for row in rows}
        grades = (row[index - 1].strip() for row in rows)
        if len(maxima) == 1 and all(maxima) and all(read_number(grade) is not None for grade in grades if grade):
            return index - 1
    raise CourseError(f"The grade's column in {table.name} can't be told. Give its title with --column.")


def _squashed(name: str) -> str:
    """Moodle changes the punctuation of a name when it names a folder."""
    return "".join(words(name))


def feedback_name(name: str, participant: str) -> str:
    """Moodle reads the participant's number after the first underscore."""
    readable = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
    return f"{readable}_{participant}_assignsubmission_file/feedback.html"

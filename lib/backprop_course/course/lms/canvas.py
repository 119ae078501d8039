"""Canvas's gradebook export, and the names under which it takes feedback back."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from ..folder import CourseError
from .gradebook import Gradebook, Person, Unmatched, read_maximum, with_local_parts
from .origins import Origin, Sender
from .spreadsheet import Table, as_text, words, write_number

_NAMES = ("Student", "LastName", "FirstName")
_LOGINS = ("SIS User ID", "SIS Login ID", "Integration ID")
_IDENTITY = (*_NAMES, "ID", *_LOGINS, "Root Account", "Section")  # Canvas needs them in this order
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
# A spreadsheet may have formatted the id as a number.
_ID = re.compile(r"'?0*(?P<digits>\d+?|\d{1,3}(?:[.,\s]\d{3})+)(?:[.,]00?)?")
_CLOSED = {
    "ex": "Canvas has it as excused",
    "excused": "Canvas has it as excused",
    "n/a": "Canvas has it as not assigned, or as anonymous and not yet posted",
}


def is_header(row: list[str], _next_row: list[str]) -> bool:
    titles = [words(cell) for cell in row]
    return ["id"] in titles and (["student"] in titles or ["lastname"] in titles)


class CanvasGradebook(Gradebook):
    lms = "canvas"

    def __init__(self, table: Table, assignment: str, others: Collection[str], column: str | None) -> None:
        self._identity = {title: index for title in _IDENTITY if (index := table.find(title)) is not None}
        self._column, title = _choose_column(table, assignment, others, column)
        points = next((row[self._column] for row in table.rows if self._is_points_row(row)), "")
        self._maximum = read_maximum(points, table.name, "Points Possible") if points.strip() else None
        rows = (row for row in table.rows if not self._is_points_row(row))
        people = [person for row in rows if (person := self._person(row, table.name))]
        super().__init__(table.name, title, people)

    def rows(self, marks: Mapping[Person, str]) -> list[list[str]]:
        """Other assignments' columns are left out: they would be posted again, as they were at the export."""
        header = [title for title in _IDENTITY if title in self._identity or title == "Section"]
        rows = [[*header, self.column]]
        if self._maximum is not None:
            rows.append(["    Points Possible", *[""] * (len(header) - 1), write_number(self._maximum)])
        for person in filter(marks.__contains__, self.people.values()):
            cells = (person.lms_id if title == "ID" else as_text(self._cell(person.cells, title)) for title in header)
            rows.append([*cells, marks[person]])
        return rows

    def _is_for_more(self, sender: Sender, person: Person) -> bool:
        """A group's file bears the group's name and one member's id."""
        sent, own = ("".join(words(name)) for name in (sender.name, person.name))
        return sender.lms == "canvas" and sent != own

    def _find_own(self, sender: Sender) -> list[Person]:
        if sender.anonymous:
            raise Unmatched(
                "it is anonymous; post the assignment in Canvas, then grade a new download (marks are kept)"
            )
        if sender.lms_id not in self.people:
            raise Unmatched("no row has this Canvas id")
        return [self.people[sender.lms_id]]

    def _cell(self, row: Sequence[str], title: str) -> str:
        return row[self._identity[title]].strip() if title in self._identity else ""

    def _is_points_row(self, row: Sequence[str]) -> bool:
        named = any(words(self._cell(row, title)) == ["points", "possible"] for title in _NAMES)
        return named and not self._cell(row, "ID")

    def _person(self, row: list[str], file: str) -> Person | None:
        name = ", ".join(filter(None, (self._cell(row, title) for title in _NAMES)))
        number = self._cell(row, "ID")
        if not number:  # the row that marks columns as posted by hand, or a note under the table
            return None
        match = _ID.fullmatch(number)
        if not match:
            raise CourseError(f"In {file}, the ID of {name} reads {number!r}, not a whole number. Export it again.")
        lms_id = re.sub(r"\D", "", match["digits"])
        logins = with_local_parts([lms_id, *(self._cell(row, title) for title in _LOGINS)])
        score = row[self._column].strip()
        return Person(lms_id, name, logins, score, self._maximum, tuple(row), _CLOSED.get(score.casefold(), ""))


def _choose_column(table: Table, assignment: str, others: Collection[str], wanted: str | None) -> tuple[int, str]:
    """The column that `wanted` names; else the one named after the assignment, or the only one there is."""
    titles = (unicodedata.normalize("NFKC", title) for title in table.header)
    columns = {index: match for index, title in enumerate(titles) if (match := _ASSIGNMENT.fullmatch(title))}

    def naming(name: str) -> list[int]:
        exact = [
            i for i, match in columns.items() if words(name) in [words(part) for part in (match[0], *match.groups())]
        ]
        return exact or [i for i, match in columns.items() if set(words(name)) <= set(words(match["title"]))]

    found = naming(wanted or assignment)
    if not found and not wanted:
        number = re.findall(r"\d+", assignment)[:1]
        found = naming(f"problem set {number[0]}") if number else []
        # The only column there is will do, unless its name or number is another assignment's.
        numbers = [digits for match in columns.values() for digits in re.findall(r"\d+", match["title"])]
        if not found and len(columns) == 1 and not any(map(naming, others)) and numbers in ([], number):
            found = list(columns)
    if len(found) == 1:
        return found[0], columns[found[0]][0]
    if not columns:
        raise CourseError(
            f"{table.name} has no assignment's column. Create the assignment in Canvas, and export again."
        )
    choices = "".join(f"\n  {match[0]}" for match in columns.values())
    raise CourseError(
        f"{'Several columns' if found else 'No column'} of {table.name} can be taken for {wanted or assignment!r}. "
        f"Name one with --column, by its title or its number:{choices}"
    )


def feedback_stem(origin: Origin) -> str:
    """The start of a feedback file's name: Canvas reads its first two numbers as the user's id and a file's."""
    name = "anon" if origin.anonymous else re.sub(r"^(?=\d*$)", "group", re.sub(r"[\W_]", "", origin.name))
    return f"{name}_{origin.lms_id}_{origin.file_ids[0]}_feedback"

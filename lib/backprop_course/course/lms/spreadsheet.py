"""Read and write CSV files that have been, or will be, opened in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..files import MB
from ..folder import CourseError

MAX_SHEET_BYTES = 20 * MB

_HEADER_WITHIN = 20  # rows; a title may stand above it
_NUMBER = re.compile(r"(?P<whole>\d+|\d{1,3}(?:[.,' ]\d{3})+)(?:[.,](?P<fraction>\d{1,2}|\d{4,}))?")


@dataclass(frozen=True)
class Table:
    """A header and rows of the same width, none of them empty."""

    name: str
    header: list[str]
    rows: list[list[str]]

    def find(self, title: str) -> int | None:
        """The column of this title, whatever its case and spacing."""
        found = [index for index, cell in enumerate(self.header) if words(cell) == words(title)]
        if len(found) > 1:
            raise CourseError(f"{self.name} has {len(found)} columns called {title!r}. Delete all but one.")
        return found[0] if found else None


def read_table(path: Path, is_header: Callable[[list[str], list[str]], bool]) -> Table | None:
    """The table that starts where `is_header(row, next_row)` holds; None if it never does."""
    try:
        if path.stat().st_size > MAX_SHEET_BYTES:
            raise CourseError(f"{path.name} is refused: a gradebook may be {MAX_SHEET_BYTES // MB} MB at most.")
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(
            f'{path.name} is not UTF-8 text. Give the file as your LMS exported it, or save it again as "CSV UTF-8".'
        ) from error
    except OSError as error:
        raise CourseError(f"{path} can't be read: {error.strerror}.") from error
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        for start, row in enumerate(rows[:_HEADER_WITHIN]):
            if is_header(row, rows[start + 1] if start + 1 < len(rows) else []):
                return _table(path.name, row, rows[start + 1 :])
    return None


def _rows(text: str, delimiter: str) -> list[list[str]]:
    csv.field_size_limit(MAX_SHEET_BYTES)  # Moodle's worksheet holds whole essays
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [row for row in reader if any(cell.strip() for cell in row)]


def _table(name: str, header: list[str], rows: list[list[str]]) -> Table:
    columns = [index for index, title in enumerate(header) if title.strip()]
    for row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise CourseError(f"In {name}, the row that starts {row[0]!r} has more cells than the header.")
    padded = (row + [""] * len(header) for row in rows if row != header)
    return Table(name, [header[i].strip() for i in columns], [[row[i] for i in columns] for row in padded])


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """With commas, and the byte order mark that tells Excel it is UTF-8. Canvas and Moodle take both."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will run as a formula. A lone dash is Moodle's "never"."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and cell != "-" else cell


def read_number(cell: str) -> float | None:
    """`8.5`, `8,50` or `1,000.00`; None for anything else, and for `1,000`, which has two readings."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if re.fullmatch(r"\d([.,]\d+)?E[+-]\d\d", text, re.IGNORECASE):
        return float(text.replace(",", "."))
    match = _NUMBER.fullmatch(text)
    if not match or (not match["fraction"] and re.search("[.,]", match["whole"])):
        return None
    return float(re.sub(r"\D", "", match["whole"]) + "." + (match["fraction"] or "0"))


def write_number(value: float) -> str:
    """At most two decimals, with a point: the one spelling that both LMSs read rightly in every language."""
    return f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


def words(text: str) -> list[str]:
    """The runs of letters and of digits in `text`, without case or accents."""
    letters = (c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", re.sub("['’]", "", "".join(letters)))

"""Finding what must not reach students in the version of a master that is about to be released."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from nbformat import NotebookNode

from .cells import has_type, is_answer, is_test
from .sources import changed, defined, imported, used
from .wording import listing

# The words of nbgrader's markers, and what each pair of them encloses.
SECRETS = {"SOLUTION": "solution", "HIDDEN TESTS": "hidden test", "MARK SCHEME": "rubric"}
MARKERS = [f"{edge} {words}" for words in SECRETS for edge in ("BEGIN", "END")]
NEARLY_A_MARKER = re.compile(r"((BEGIN|START|END|STOP) ?(OF )?(THE )?)(SOLUTION|HIDDEN|MARK|RUBRIC)\w*( \w+)?")
SHORTEST_SECRET = 24  # characters, spaces aside; anything shorter, such as `return delta`, turns up by chance
SHORTEST_SENTENCE = 48  # prose gives itself away a line at a time


@dataclass(frozen=True)
class Secret:
    kind: str
    cell: str
    lines: list[str]
    is_prose: bool


def cell_name(cell: NotebookNode, index: int) -> str:
    grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
    return f"cell {index + 1}" + (f" ({grade_id})" if grade_id else "")


def marker_faults(master: NotebookNode) -> Iterator[str]:
    """Markers that nbgrader would pass over in silence, releasing what they were meant to hide."""
    for index, cell in enumerate(master.cells):
        opened: list[str] = []
        for line in cell.source.splitlines():
            marker = next((marker for marker in MARKERS if marker in line), None)
            edge, _, words = (marker or "").partition(" ")
            if marker is None and _resembles_a_marker(line):
                yield f"{cell_name(cell, index)} has {line.strip()!r}, which looks like a misspelled marker"
            elif edge == "BEGIN":
                opened.append(words)
            elif edge == "END" and words in opened:
                opened.remove(words)
            elif edge == "END":
                yield f"{cell_name(cell, index)} has {marker} with no BEGIN {words} before it"
        for words in opened:
            yield f"{cell_name(cell, index)} has BEGIN {words} with no END {words} after it"


def leaks(master: NotebookNode, release: NotebookNode) -> Iterator[str]:
    """Places where the release repeats a solution, a hidden test or a rubric of its master."""
    secrets = [(secret, _telling_pieces(secret)) for secret in _secrets(master)]
    answers = {name for cell in master.cells if is_answer(cell) for name in _functions(cell)}
    for index, cell in enumerate(release.cells):
        shown = _squeeze(cell.source.splitlines(), is_prose=False), _squeeze([cell.source], is_prose=True)
        for secret, pieces in secrets:
            if any(piece in shown[secret.is_prose] for piece in pieces):
                yield f"{cell_name(cell, index)} repeats the {secret.kind} in {secret.cell}"
        if not is_answer(cell):
            for name in sorted(answers & _functions(cell)):
                yield f"{cell_name(cell, index)} defines {name}, which students are asked to write"


def unmarked_answers(master: NotebookNode) -> Iterator[str]:
    """Code without a type that may be an answer: it defines a function, or sets something that a test reads."""
    tested = frozenset().union(*(used(cell.source) for cell in master.cells if is_test(cell)))
    for index, cell in enumerate(master.cells):
        if cell.cell_type == "code" and not has_type(cell):
            names = defined(cell.source) | (tested & changed(cell.source) - imported(cell.source).keys())
            if names:
                yield (
                    f"{cell_name(cell, index)} gives students {listing(sorted(names))}, but has no type. In the Create "
                    'Assignment panel, make it an "Autograded answer", or "Read-only" if they are to have it'
                )


def _resembles_a_marker(line: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]+", line.upper()))
    set_apart = line.lstrip().startswith(("#", "=", "<!--")) or line.isupper()
    return set_apart and bool(NEARLY_A_MARKER.fullmatch(words) or get_close_matches(words, MARKERS, cutoff=0.82))


def _functions(cell: NotebookNode) -> frozenset[str]:
    return defined(cell.source if cell.cell_type == "code" else "")


def _secrets(master: NotebookNode) -> Iterator[Secret]:
    for index, cell in enumerate(master.cells):
        for words, kind in SECRETS.items():
            regions = re.findall(
                rf"BEGIN {words}[^\n]*\n(.*?)^[^\n]*END {words}", cell.source, re.DOTALL | re.MULTILINE
            )
            if kind == "solution" and is_answer(cell) and not regions:
                regions = [cell.source]  # with no markers, nbgrader takes the whole cell for the solution
            for region in regions:
                yield Secret(kind, cell_name(cell, index), region.splitlines(), cell.cell_type != "code")


def _telling_pieces(secret: Secret) -> list[str]:
    """The whole of the secret, and each long line if it is prose. Code shares single lines with other code."""
    whole = _squeeze(secret.lines, secret.is_prose)
    lines = [_squeeze([line], is_prose=True) for line in secret.lines] if secret.is_prose else []
    return [whole] * (len(whole) >= SHORTEST_SECRET) + [line for line in lines if len(line) >= SHORTEST_SENTENCE]


def _squeeze(lines: list[str], is_prose: bool) -> str:
    """The text without its layout. Code also loses its comments and imports."""
    if not is_prose:
        lines = [line for line in lines if not re.match(r"\s*(import \w|from \S+ import )", line)]
        lines = [line.partition("#")[0] for line in lines]
    return re.sub(r"\s", "", "".join(lines))

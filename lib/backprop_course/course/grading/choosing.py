"""Which of a student's files is the assignment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..cells import Cell, is_answer, name_of
from ..places import may_be_notebook
from .matching import Match, match_cells
from .submitted import Submitted, Ungradable, read_submitted

MOST_NOTEBOOKS = 200


@dataclass(frozen=True)
class Choice:
    file: str  # its path from the submission's folder
    match: Match
    release: str | None
    flags: tuple[str, ...] = ()


def choose(folder: Path, files: Sequence[Path], release: Sequence[Cell], other_notebooks: Collection[str]) -> Choice:
    """The copy of the assignment with the most answers. Ungradable if there is none, or the work may be unreadable.

    `other_notebooks` names the course's lessons and other assignments, which define some of the same functions.
    """
    notebooks = list(filter(may_be_notebook, files))
    if len(notebooks) > MOST_NOTEBOOKS:
        raise Ungradable(f"it holds more than {MOST_NOTEBOOKS} notebooks")
    choices, unreadable, strangers = [], [], []
    for path in notebooks:
        name = path.relative_to(folder).as_posix()
        try:
            submitted = read_submitted(path)
        except Ungradable as error:
            if ".ipynb" in path.name.lower():
                unreadable.append(str(error))
            continue
        match = match_cells(submitted.cells, release)
        if match.whole or (match.answers and not _another(path, submitted, release, other_notebooks)):
            choices.append(Choice(name, match, submitted.release))
        else:
            strangers.append(name)

    # Of equals, the last copy: a browser numbers its downloads `ps1 (1)`, `ps1 (2)`, and Canvas `ps1-1`, `ps1-2`.
    choices.sort(
        key=lambda one: (one.match.whole and bool(one.match.answers), len(one.match.answers), len(one.file), one.file)
    )
    if unreadable and not (choices and choices[-1].match.answers):
        raise Ungradable(unreadable[0])
    if not choices:
        handed_in = ", ".join((strangers or [path.name for path in files])[:5])
        what = "no notebook is this assignment" if strangers else "there is no notebook"
        raise Ungradable(f"{what} (handed in: {handed_in})" if handed_in else "the folder is empty")

    *others, best = choices
    flags = [f"{best.file} was graded, but {problem}." for problem in unreadable]
    if rivals := [other.file for other in others if not other.match.answers.items() <= best.match.answers.items()]:
        flags.append(f"{best.file} was graded, but there are different answers in {', '.join(rivals[:5])}.")
    if not best.match.whole:
        flags.append(f"{best.file} has few of the assignment's cells. Check that it is the right notebook.")
    if not best.match.answers:
        flags.append(f"{best.file} has no answers. It may be the wrong copy, or one that was never saved.")
    return replace(best, flags=tuple(flags))


def _another(path: Path, submitted: Submitted, release: Sequence[Cell], other_notebooks: Collection[str]) -> bool:
    ours = {name_of(cell) for cell in release if is_answer(cell)}
    known = [bool(ours.intersection(cell.labels)) for cell in submitted.cells if cell.tags.get("solution")]
    return 2 * sum(known) < len(known) or path.name.startswith(tuple(other_notebooks))

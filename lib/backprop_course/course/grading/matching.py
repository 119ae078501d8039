"""A submission rebuilt on the release: our cells in our order, with the student's answers and added cells among them.

Matching needs neither nbgrader nor a kernel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..cells import Cell, name_of
from ..wording import listing
from .answers import Answers, Piece
from .recognising import Repair, in_order, recognise
from .submitted import SubmittedCell


@dataclass(frozen=True)
class Match:
    pieces: tuple[Piece, ...]
    answers: dict[str, str]  # the text of each answer that was attempted
    repairs: tuple[Repair, ...]
    missing: tuple[str, ...]  # the release's cells that were not found
    uncertain: tuple[str, ...]  # blank written answers whose text may be elsewhere, so that they can't be given 0

    @property
    def share_found(self) -> float:
        """Of the release's cells."""
        return 1 - len(self.missing) / sum(piece.name is not None for piece in self.pieces)

    @property
    def whole(self) -> bool:
        """Whether the notebook is a copy of the assignment, and not only answers or another notebook."""
        return self.share_found > 0.5


def match_cells(cells: Sequence[SubmittedCell], release: Sequence[Cell]) -> Match:
    found = recognise(cells, release)
    answers = Answers(found, release)
    names = [name_of(cell) for cell in release]
    places: dict[str, float] = found.places | answers.places
    missing = tuple(name for name in names if name not in places and name not in answers.text)
    repairs = found.repairs + answers.repairs
    if missing:
        repairs.append(Repair(None, f"Missing, and put back: {_listed(missing)}."))

    # Added cells stay behind the cell that they followed, unless that one was itself moved.
    as_found = sorted(places, key=places.__getitem__)
    unmoved = [as_found[index] for index in in_order(as_found, names)]
    if moved := [name for name in as_found if name not in unmoved]:
        repairs.append(Repair(None, f"Out of order, and put back in place: {_listed(moved)}."))
    added: dict[str | None, list[Piece]] = {}
    for work in answers.left_over():
        after = next((name for name in reversed(unmoved) if places[name] < work.place), None)
        added.setdefault(after, []).append(Piece(None, work.kind, work.source, work.attachments))

    pieces = added.get(None, [])
    for name, cell in zip(names, release):
        saved = cells[found.places[name]].outputs if name in found.places else ()
        pieces += [
            answers.pieces.get(name) or Piece(name, cell["cell_type"], saved_outputs=saved),
            *added.get(name, []),
        ]
    return Match(tuple(pieces), answers.text, tuple(repairs), missing, answers.uncertain)


def _listed(names: Sequence[str]) -> str:
    return listing([f"`{name}`" for name in names], at_most=6)

"""The first half of matching: which cells of a submission are the course's own, and what is the student's work."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from ..cells import Cell, is_answer, is_given, is_test, name_of
from ..sources import bound, bound_by, changed_by, new_statements, squeezed, statements, text_of
from .submitted import SubmittedCell

ALIKE = 85  # per cent, for a cell without a label to count as an edited copy of one of ours
COLAB_BADGE = "view-in-github"


@dataclass(frozen=True)
class Repair:
    """Something that was put right, in words for the student and the instructor alike."""

    cell: str | None
    text: str
    doubt: bool = False  # a guess, which the instructor should check


@dataclass(frozen=True)
class Work:
    """Something that the student wrote."""

    place: float  # the index of its cell in the submission
    kind: str
    source: str
    label: str | None = None  # the answer cell that it says it is
    inside: str | None = None  # the read-only cell that it was typed into
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Recognised:
    landmarks: dict[str, int]  # where the cells are that stand in their proper order
    places: dict[str, int] = field(default_factory=dict)  # where each read-only cell was found
    work: list[Work] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)
    edited: set[str] = field(default_factory=set)  # names of the given code that the student defined differently


def recognise(cells: Sequence[SubmittedCell], release: Sequence[Cell]) -> Recognised:
    ours = {name_of(cell): cell for cell in release}
    read_only = {name: squeezed(cell["source"]) for name, cell in ours.items() if not is_answer(cell)}
    labels = [next((label for label in cell.labels if label in ours), None) for cell in cells]
    names: list[str | None] = []
    unseen = dict(read_only)
    for cell, label in zip(cells, labels):
        if label is None and not _withdrawn(cell):
            label = _alike(cell, unseen, read_only, ours)
        names.append(label)
        unseen.pop(label or "", None)

    # Of several copies of a cell, the one that counts is the one in its proper place.
    found = Recognised(landmarks={str(names[place]): place for place in in_order(names, list(ours))})
    found.places = {name: found.landmarks.get(name, names.index(name)) for name in read_only if name in names}
    for place, (cell, name) in enumerate(zip(cells, names)):
        if name in read_only:
            _take_read_only(found, place, cell, ours[name])
        elif name or not _withdrawn(cell):
            found.work.append(Work(place, cell.kind, cell.source, label=name, attachments=cell.attachments))
        elif cell.kind == "code":  # a test of another release, which may have had a function typed into it
            functions = [each for each in statements(cell.source) or () if isinstance(each, ast.FunctionDef)]
            found.work.append(Work(place, "code", "\n\n".join(text_of(each, cell.source) for each in functions)))
    if any(not cells[place].tags and ours[name]["metadata"] for name, place in found.places.items()):
        found.repairs.append(Repair(None, "Cells had lost their metadata, and were recognised without it."))
    written = (work for work in found.work if work.label or work.source.strip())
    found.work = _rejoined(sorted(written, key=lambda work: work.place))
    return found


def in_order(found: Sequence[str | None], proper: Sequence[str]) -> list[int]:
    """The indices of as many of `found` as possible that stand in the proper order."""
    rank = {name: index for index, name in enumerate(proper)}
    runs = LCSseq.opcodes([rank.get(name or "", len(proper)) for name in found], range(len(proper)))
    return [index for run in runs if run.tag == "equal" for index in range(run.src_start, run.src_end)]


def _withdrawn(cell: SubmittedCell) -> bool:
    """Colab's badge, or a test or prose of an older release. Its set-up code stays, since the answers may need it."""
    was_ours = cell.tags.get("grade") or (cell.tags.get("locked") and cell.kind != "code")
    return COLAB_BADGE in cell.labels or bool(was_ours and not cell.tags.get("solution"))


def _alike(cell: SubmittedCell, unseen: dict[str, str], read_only: dict[str, str], ours: dict[str, Cell]) -> str | None:
    """The read-only cell that an unlabelled cell is, or is an edited copy of."""
    source = squeezed(cell.source)
    if not source:
        return None
    if same := next((name for name, text in (*unseen.items(), *read_only.items()) if text == source), None):
        return same
    of_its_kind = {name: text for name, text in read_only.items() if ours[name]["cell_type"] == cell.kind}
    if best := process.extractOne(source, of_its_kind, scorer=fuzz.ratio, score_cutoff=ALIKE):
        return best[2]
    # A question with its answer typed under it.
    return next((name for name, text in of_its_kind.items() if cell.kind != "code" and source.startswith(text)), None)


def _take_read_only(found: Recognised, place: int, cell: SubmittedCell, original: Cell) -> None:
    name = name_of(original)
    edited = squeezed(cell.source) != squeezed(original["source"])
    if place != found.places[name]:
        if cell.kind == "code" and (edited or not is_test(original)):  # a copy, which the student has put to use
            found.work.append(Work(place, "code", cell.source))
            return
        if not edited:
            found.repairs.append(Repair(name, f"`{name}` was there twice; the copy was left out."))
    elif edited or cell.kind != original["cell_type"]:
        found.repairs.append(Repair(name, f"`{name}` differed from the current release, and was put back."))
    if edited and is_given(original):
        changed = [each for each in new_statements(cell.source, original["source"]) if not isinstance(each, ast.Import)]
        found.edited |= bound(original["source"]) & frozenset().union(*map(changed_by, changed))
    if edited and (added := _additions(cell, original)):
        # What was typed into a test must run before it; what was typed into set-up code may need that code.
        where = place + (-0.5 if is_test(original) else 0.5)
        found.work.append(Work(where, original["cell_type"], added, inside=name, attachments=cell.attachments))


def _additions(cell: SubmittedCell, original: Cell) -> str:
    """The student's own lines of prose, or own definitions, in a read-only cell.

    Their changes to given code count too, since their answers were written for them. The tests borrow the original.
    """
    if original["cell_type"] != "code":
        old = {squeezed(line) for line in original["source"].splitlines()} - {""}
        return "\n".join(line for line in cell.source.splitlines() if squeezed(line) not in old).strip()
    new = new_statements(cell.source, original["source"])
    if is_given(original):
        return "\n".join(text_of(each, cell.source) for each in new if changed_by(each))
    return "\n".join(text_of(each, cell.source) for each in new if bound_by([each]) - bound(original["source"]))


def _rejoined(pieces: list[Work]) -> list[Work]:
    """Join the parts of an answer that was split in the middle of a function."""
    joined: list[Work] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and last.kind == piece.kind == "code" and _continues(last, piece):
            joined[-1] = replace(last, source=f"{last.source}\n{piece.source}", label=last.label or piece.label)
        else:
            joined.append(piece)
    return joined


def _continues(first: Work, second: Work) -> bool:
    if not second.source.lstrip("\n").startswith((" ", "\t")) or not statements(f"{first.source}\n{second.source}"):
        return False
    # An indented cell also runs alone in IPython, unless it returns.
    returns = any(isinstance(statement, ast.Return) for statement in statements(second.source) or ())
    return returns or statements(first.source) is None or (first.label is not None and first.label == second.label)

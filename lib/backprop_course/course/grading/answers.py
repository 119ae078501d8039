"""The second half of matching: which of the student's work answers each exercise.

Labels are only evidence. An answer is the cell that defines the exercise's function, or the text that stands under
the question, whatever its metadata says.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ..cells import Cell, exercise_of, is_answer, name_of
from ..sources import bound, bound_by, defined, new_statements, squeezed, statements, used
from .recognising import Recognised, Repair, Work

FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)
WORD = re.compile(r"\w+")
ELSEWHERE = "# This answer is in another cell."


@dataclass(frozen=True)
class Piece:
    """One cell of the rebuilt notebook."""

    name: str | None  # the release's name for it; None if the student added it
    kind: str
    source: str | None = None  # the student's text; None where ours stands
    attachments: dict[str, Any] = field(default_factory=dict)
    saved_outputs: tuple[dict[str, Any], ...] = ()  # of a read-only cell, as handed in


def asked_for(cell: Cell) -> frozenset[str]:
    """The names that a code answer is to define."""
    return defined(cell["source"]) or frozenset([name_of(cell)])


class Answers:
    """Takes each exercise's answer out of the student's work."""

    def __init__(self, found: Recognised, release: Sequence[Cell]) -> None:
        self.found, self.release = found, release
        self.stubs = {name_of(cell): cell for cell in release if is_answer(cell)}
        self.pieces: dict[str, Piece] = {}
        self.text: dict[str, str] = {}
        self.repairs: list[Repair] = []
        self.places = {work.label: work.place for work in reversed(found.work) if work.label}
        self.work = [work for work in found.work if not self._blank(work)]
        self.taken: set[float] = set()
        for name, cell in self.stubs.items():
            if cell["cell_type"] == "code":
                self._take_code(name, cell)
        for name, cell in self.stubs.items():
            if cell["cell_type"] != "code":
                self._take_written(name)
        for name, cell in self.stubs.items():
            if cell["cell_type"] == "code":
                self._doubt_code(name, cell)

        strays = any(work.kind != "code" for work in self.left_over())
        blank = [name for name, cell in self.stubs.items() if cell["cell_type"] != "code" and name not in self.text]
        self.uncertain = tuple(
            name
            for name in blank
            if strays or any(work.kind != "code" or work.place not in self.taken for work in self._between(name))
        )
        for name in self.uncertain:
            self._report(name, "is blank, but the answer may be in a cell that was added", doubt=True)

    def left_over(self) -> list[Work]:
        return [
            work for work in self.work if work.place not in self.taken and not (work.inside and work.kind != "code")
        ]

    def _report(self, name: str, what: str, doubt: bool = False) -> None:
        self.repairs.append(Repair(name, f"`{name}` {what}.", doubt))

    def _blank(self, work: Work) -> bool:
        """Whether it is an untouched stub, or a copy of one. Run, it would replace the answer."""
        if squeezed(work.source) in ("", *(squeezed(cell["source"]) for cell in self.stubs.values())):
            return True
        stub = self.stubs[work.label] if work.label else None
        if stub is not None and stub["cell_type"] != "code":
            return False
        parsed = statements(work.source)
        return work.kind == "code" and bool(parsed) and not new_statements(work.source, stub["source"] if stub else "")

    def _as_code(self, work: Work) -> str:
        """Undo a change of type, or a merge with the prose beside it."""
        source = work.source
        if work.kind != "code" or statements(source) is None:
            for cell in self.release:
                if cell["cell_type"] == "markdown" and not is_answer(cell):
                    source = source.replace(cell["source"].strip(), "")
            source = FENCE.sub("", source).strip("\n")
        return source

    def _take_code(self, name: str, stub: Cell) -> None:
        wanted = asked_for(stub)

        def defines(work: Work) -> bool:
            source = self._as_code(work)
            return bool(wanted & bound(source) and wanted & bound_by(new_statements(source, stub["source"])))

        defining = [work for work in self.work if (work.kind == "code" or work.label == name) and defines(work)]
        # A cell that is labelled as this answer but does not define it has a slip, or holds part of the work.
        labelled = [work for work in self.work if work.label == name and work.place not in self.taken]
        candidates = defining or labelled or [work for work in self.work if work.kind != "code" and defines(work)]
        candidates = candidates or [
            work for work in self._near(name) if work.kind == "code" and name not in self.places
        ]
        if not candidates:
            return

        # As when the notebook is run from the top, the last definition before the test is the one that counts.
        end = self._gap(name)[1]
        chosen = [candidates[0], *(work for work in candidates if work.place < end)][-1]
        chosen = chosen if chosen.label == name else next((work for work in defining if work.label == name), chosen)
        source = self.text[name] = self._as_code(chosen)
        if chosen.place in self.taken:
            self.pieces[name] = Piece(name, "code", ELSEWHERE)
            self._report(name, "was answered in the cell of an earlier exercise")
            return
        if chosen.label not in (name, None) and asked_for(self.stubs[chosen.label]) & bound(source):
            self.pieces[name] = Piece(name, "code", ELSEWHERE)
            self._report(name, f"was answered in the cell of `{chosen.label}`")
            return
        if chosen.kind != "code":
            self._report(name, "had been turned into a text cell, and was run as code")
        elif chosen.label != name and (name in self.places or chosen.inside):
            self._report(name, "was answered in another cell, which was taken as the answer")
        self._take(name, "code", source, [chosen])
        for other in candidates:
            if other is not chosen and squeezed(other.source) == squeezed(chosen.source):
                self.taken.add(other.place)
                self._report(name, "was there twice; the copy was left out")
            elif other is not chosen and other in defining:
                self._report(name, "is defined in more than one cell; they were run in order", doubt=True)

    def _doubt_code(self, name: str, stub: Cell) -> None:
        """Report what may explain lost marks: given code that was changed, or an answer that is not code."""
        if name in self.text:
            for given in sorted(used(self.text[name]) & self.found.edited):
                self._report(name, f"uses `{given}`, which differs from the current release's", doubt=True)
            return
        words = set(WORD.findall(stub["source"]))
        if any(work.label == name and set(WORD.findall(work.source)) - words for work in self.found.work):
            self._report(name, "has no code, but the answer may be in its docstring or a comment", doubt=True)
        start = self._gap(name)[0]
        others = [place for other, place in self.found.landmarks.items() if exercise_of(other) != exercise_of(name)]
        end = min((place for place in others if place > start), default=float("inf"))
        if any(work.kind != "code" and start < work.place < end for work in self.work if work.place not in self.taken):
            self._report(name, "has no code, but the answer may be in the text beside it", doubt=True)

    def _take_written(self, name: str) -> None:
        parts = [work for work in self.work if work.label == name and work.place not in self.taken]
        if not parts:
            parts = [work for work in self._near(name) if work.kind != "code" or not statements(work.source)]
            # Questions that were deleted no longer separate their answers; with one text each, the order does.
            written = [other for other, cell in self.stubs.items() if cell["cell_type"] != "code"]
            sharing = [other for other in written if other not in self.text and self._gap(other) == self._gap(name)]
            parts = parts[:1] if len(parts) == len(sharing) else parts
            if parts and (name in self.places or any(part.inside for part in parts)):
                self._report(name, "was answered outside its cell, and the text was moved into it")
        elif len(parts) > 1:
            self._report(name, "was in several cells, which were joined")
        if parts:
            texts = dict.fromkeys(part.source for part in parts)
            self.text[name] = "\n\n".join(texts)
            self._take(name, "markdown", self.text[name], parts)

    def _take(self, name: str, kind: str, source: str, parts: list[Work]) -> None:
        attachments = dict(chain.from_iterable(part.attachments.items() for part in parts))
        self.pieces[name] = Piece(name, kind, source, attachments)
        self.places[name] = parts[0].place
        self.taken |= {part.place for part in parts}

    def _gap(self, name: str) -> tuple[float, float]:
        """The places of the nearest cells of ours that were found before and after this answer."""
        names = [name_of(cell) for cell in self.release]
        index, places = names.index(name), self.found.landmarks
        start = next((places[other] for other in reversed(names[:index]) if other in places), -1)
        return start, next((places[other] for other in names[index + 1 :] if other in places), float("inf"))

    def _between(self, name: str) -> Iterator[Work]:
        start, end = self._gap(name)
        return (work for work in self.work if start < work.place < end and not work.label)

    def _near(self, name: str) -> list[Work]:
        """Work that stands where this answer should, and is nobody else's."""
        return [work for work in self._between(name) if work.place not in self.taken]

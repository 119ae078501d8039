"""The autograded notebook, which formgrader shows: the rebuilt cells, their outputs, and the rubrics."""

import re
from collections.abc import Iterable
from typing import Any

from nbformat import NotebookNode, from_dict

from ..cells import name_of
from .answers import Piece
from .execution import Run
from .inert_markdown import inert_markdown
from .inert_outputs import Output, inert_outputs, printed
from .kernels.limits import IMAGES_PER_CELL
from .master import Master
from .matching import Match
from .record import Record
from .session import Outcome
from .submitted import text
from .verdicts import kind_of

MARKER = re.compile(r"^.*(?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*$", re.MULTILINE)


def graded_notebook(master: Master, record: Record, match: Match | None = None, run: Run | None = None) -> NotebookNode:
    """Without a match and a run it is the blank assignment, in which the instructor can still enter marks."""
    ours = {name_of(cell): cell for cell in master.blank.cells}
    pieces = match.pieces if match else [Piece(name, cell.cell_type) for name, cell in ours.items()]
    cells = list(_heading(record))
    for index, piece in enumerate(pieces):
        cell = dict(ours[piece.name]) if piece.name else _cell(f"added--{index + 1}", piece.kind, "")
        cell.setdefault("id", f"cell--{index + 1}")
        if piece.source is not None and piece.kind == "code":
            cell["source"] = piece.source
        elif piece.source is not None:
            cell["source"], cell["attachments"] = inert_markdown(piece.source, piece.attachments)
        if piece.kind == "code":
            outcome = run.outcomes.get(index) if run else None
            cell["outputs"] = _outputs(outcome) if outcome else _as_handed_in(piece)
            cell["execution_count"] = index + 1 if outcome else None
        cells.append(cell)
        if piece.name in master.models and ours[piece.name].cell_type != "code":
            rubric = f"**For the marker**\n\n{MARKER.sub('', master.models[piece.name]).strip()}"
            cells.append(_cell(f"rubric--{index + 1}", "markdown", re.sub("(?m)^", "> ", rubric)))
    notebook: NotebookNode = from_dict({**master.blank, "nbformat_minor": 5, "cells": cells})
    return notebook


def _cell(cell_id: str, kind: str, source: str) -> dict[str, Any]:
    """A raw cell becomes Markdown, since formgrader would copy it into the page."""
    return {"id": cell_id, "cell_type": "code" if kind == "code" else "markdown", "metadata": {}, "source": source}


def _heading(record: Record) -> Iterable[dict[str, Any]]:
    sections = {
        "Could not be graded": [record.failure] if record.failure else [],
        "Needs a look": record.flags,
        "Notes": [note for note in record.notes if note not in record.flags],
    }
    for number, (title, lines) in enumerate(sections.items()):
        if lines:
            source = f"**{title}**\n\n" + "\n".join(f"- {line}" for line in lines)
            yield _cell(f"grading--{number}", "markdown", inert_markdown(text(source), {})[0])


def _outputs(outcome: Outcome) -> list[Output]:
    outputs = list(outcome.reply.outputs) if outcome.reply else []
    outputs += [_error("RuntimeError", f"Stopped: it {why}.") for why in outcome.stops]
    for error in outcome.reply.errors if outcome.reply else ():
        # The checker's report is shown already, and its exception only repeats it.
        reported = error.kind == "AssertionError" and outcome.reply and outcome.reply.report
        outputs.append(_error(error.kind, error.message.split("\n")[0] if reported else error.trace + error.message))
    return outputs


def _error(kind: str, words: str) -> Output:
    return {"output_type": "error", "ename": kind_of(kind), "evalue": "", "traceback": [printed(text(words))["text"]]}


def _as_handed_in(piece: Piece) -> list[Output]:
    """A cell that grading leaves out, such as a long training run, shows what the student saw."""
    outputs = inert_outputs(piece.saved_outputs, IMAGES_PER_CELL)
    return [printed("[Not run again: this is the output that was handed in.]\n"), *outputs] if outputs else []

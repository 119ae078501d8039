"""From a run to a record of its scores."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..cells import exercise_of, is_answer, is_graded, is_task, is_test, name_of, points_of
from ..places import is_document
from .choosing import Choice
from .execution import Run
from .master import Master
from .matching import Match
from .planning import Plan
from .record import Record, Verdict
from .remarks import never_given, remarks_on, unparsed_answers
from .verdicts import NOT_ATTEMPTED, verdicts_of


def mark(master: Master, digest: str, choice: Choice, plan: Plan, run: Run, files: Sequence[Path]) -> Record:
    match = choice.match
    asked = {exercise_of(name_of(cell)) for cell in master.blank.cells if is_answer(cell)}
    blank = asked - {exercise_of(name) for name in match.answers}
    verdicts = verdicts_of(plan, run)
    failed = [name for name, verdict in verdicts.items() if not verdict.passed]
    verdicts |= {name: Verdict(False, error=NOT_ATTEMPTED) for name in failed if exercise_of(name) in blank}
    unparsed = dict(unparsed_answers(plan, run))
    verdicts |= {name: Verdict(False, error=why) for name in failed if (why := unparsed.get(exercise_of(name)))}
    unseen = {name for graded in never_given(master, choice).values() for name in graded}
    documents = any(map(is_document, files))

    scores: dict[str, float | None] = {}
    marked_on = {}
    for cell in filter(is_graded, master.blank.cells):
        name = name_of(cell)
        if name in unseen:
            scores[name] = None
        elif is_test(cell):
            scores[name] = points_of(cell) if verdicts[name].passed else 0.0
        else:
            for_a_person = name in match.answers or name in match.uncertain or is_task(cell) or documents
            scores[name] = None if for_a_person else 0.0
        work = digest if documents and is_answer(cell) and name not in match.answers else _work_for(name, match)
        judged = json.dumps([work, scores[name], points_of(cell)])
        marked_on[name] = hashlib.sha256(judged.encode()).hexdigest()[:16]

    lost = {name: verdicts[name] for name in failed if exercise_of(name) not in blank and name not in unseen}
    remarks = remarks_on(master, choice, plan, run, files, lost)
    return Record(
        master=master.digest,
        submission=digest,
        file=choice.file,
        notes=tuple(dict.fromkeys(remark.text for remark in remarks if remark.note)),
        flags=tuple(dict.fromkeys(remark.text for remark in remarks if remark.flag)),
        answers=match.answers,
        verdicts=verdicts,
        scores=scores,
        marked_on=marked_on,
    )


def unmarked(master: Master, digest: str, reason: str) -> Record:
    """The record of a submission that could not be graded: no cell has a score, not even 0."""
    names = [name_of(cell) for cell in master.blank.cells if is_graded(cell)]
    record = Record(master.digest, digest, failure=reason)
    return replace(record, scores=dict.fromkeys(names), marked_on=dict.fromkeys(names, digest))


def _work_for(graded: str, match: Match) -> list[object]:
    """What the instructor reads in order to mark this cell."""
    if graded in match.uncertain:
        return [piece.source for piece in match.pieces if piece.name is None]
    own = {name: answer for name, answer in match.answers.items() if exercise_of(name) == exercise_of(graded)}
    return [own, [piece.attachments for piece in match.pieces if piece.name in own]]

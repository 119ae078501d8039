"""From a run to a record: the scores, the repairs to tell the student of, and what the instructor should look at."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..stamp import fingerprint
from .cells import exercise_of, is_answer, is_graded, is_task, is_test, name_of, points_of
from .choosing import Choice
from .execution import Run
from .kernels.protocol import REPORT
from .master import Master
from .matching import Match, Piece
from .planning import Plan, Step
from .record import Record, Verdict
from .verdicts import kind_of, verdict_of

# What works on a student's computer and not in a clean, confined folder.
OUT_OF_REACH = ("ModuleNotFoundError", "ImportError", "FileNotFoundError", "PermissionError", "OSError", "EOFError")
NOT_ATTEMPTED = Verdict(passed=False, error="Not attempted.")


@dataclass(frozen=True)
class Remark:
    text: str
    note: bool = True  # the student is told
    flag: bool = False  # the instructor is asked to look


def mark(master: Master, digest: str, choice: Choice, plan: Plan, run: Run, files: Sequence[Path]) -> Record:
    match = choice.match
    asked = {exercise_of(name_of(cell)) for cell in master.blank.cells if is_answer(cell)}
    blank = asked - {exercise_of(name) for name in match.answers}
    tests = {str(step.name): step for step in plan.steps if step.request.test}
    verdicts = {name: verdict_of(step.request, run.outcomes[step.index]) for name, step in tests.items()}
    failed = [name for name, verdict in verdicts.items() if not verdict.passed]
    verdicts |= {name: NOT_ATTEMPTED for name in failed if exercise_of(name) in blank}
    lost = {exercise_of(name) for name in failed} - blank

    scores: dict[str, float | None] = {}
    marked_on = {}
    for cell in filter(is_graded, master.blank.cells):
        name = name_of(cell)
        if is_test(cell):
            scores[name] = points_of(cell) if verdicts[name].passed else 0.0
        else:
            scores[name] = None if name in match.answers or name in match.uncertain or is_task(cell) else 0.0
        judged = json.dumps([_work_for(name, match), scores[name], points_of(cell)])
        marked_on[name] = hashlib.sha256(judged.encode()).hexdigest()[:16]

    remarks = [
        *_on_the_file(master, choice),
        # A doubt about code that earned every mark has cost the student nothing.
        *(Remark(each.text, flag=each.doubt and each.cell in {*lost, *match.uncertain}) for each in match.repairs),
        *(remark for step in plan.steps for remark in _on_the_step(step, run, bool(lost), files)),
        *_on_the_run(run),
        *_on_disagreement([name for name in failed if _passed_for_them(match.pieces[tests[name].index])]),
    ]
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


def _on_the_file(master: Master, choice: Choice) -> Iterator[Remark]:
    if choice.file != f"{master.name}.ipynb":
        yield Remark(f"The file that was graded is {choice.file}.")
    if choice.release not in (None, fingerprint(master.release)):
        yield Remark("The work was done on an older release of the assignment, and graded with the current tests.")
    for flag in choice.flags:
        yield Remark(flag, note=False, flag=True)


def _on_the_step(step: Step, run: Run, marks_lost: bool, files: Sequence[Path]) -> Iterator[Remark]:
    outcome = run.outcomes[step.index]
    cell = f"`{step.name}`" if step.name else f"An added cell (number {step.index + 1})"
    for why in outcome.stops:
        if step.request.test:
            yield Remark(f"A test of `{exercise_of(str(step.name))}` {why}, and was stopped.", flag=True)
        else:
            yield Remark(f"{cell} {why}. That statement was left out, and the rest was run.", flag=marks_lost)
    if outcome.reply is None:
        return
    if step.request.test:
        # The checker quotes the student's exception in its own.
        said = "".join(error.message for error in outcome.reply.errors)
        if kind := next((kind for kind in OUT_OF_REACH if kind in said), None):
            yield Remark(f"A test of `{exercise_of(str(step.name))}` met {kind}.", note=False, flag=True)
        return
    for error in outcome.reply.errors:
        kind = kind_of(error.kind)
        lines = [line for line in error.lines if 0 < line <= step.request.source.count("\n") + 1]
        where = f" in line {lines[0]}" if lines else ""
        if kind != "NotImplementedError":
            suspect = kind in OUT_OF_REACH and "google" not in error.message
            yield Remark(f"{cell} raised {kind}{where}.", flag=marks_lost and (suspect or not step.students))
        for file in files:
            if marks_lost and (file.name in error.message or f"'{file.name.removesuffix('.py')}'" in error.message):
                yield Remark(f"{cell} needs {file.name}, but only the notebook is graded.", flag=True)


def _on_the_run(run: Run) -> Iterator[Remark]:
    if patched := ", ".join(name[:80] for name in run.patched[:3]):
        yield Remark(f"The code replaced {patched}. The tests used the original.", note=False, flag=True)
    for encore in run.encores:
        what = (
            "or something that it uses is defined again below its test"
            if encore.redefined
            else "needs a cell that stands below its test"
        )
        yield Remark(f"`{encore.exercise}` {what}, so it was tested at the end.", flag=encore.redefined)


def _passed_for_them(test: Piece) -> bool:
    bundles = [output.get("data") for output in test.saved_outputs]
    reports = [bundle[REPORT] for bundle in bundles if isinstance(bundle, dict) and REPORT in bundle]
    raised = any(output.get("output_type") == "error" for output in test.saved_outputs)
    return bool(reports) and not raised


def _on_disagreement(tests: list[str]) -> Iterator[Remark]:
    """The net under all the repairs: whatever the cause, a pass that the student saw and we did not is looked at."""
    if listed := ", ".join(f"`{name}`" for name in dict.fromkeys(map(exercise_of, tests))):
        yield Remark(f"Passed in the saved notebook, but failed here: {listed}.", note=False, flag=True)

"""What to tell the student about their file, and what to ask the instructor to look at."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ...checks import REPORT_MIME
from ..cells import exercise_of, is_answer, is_graded, is_test, name_of, points_of
from ..places import is_document
from ..stamp import fingerprint
from .answers import Piece
from .choosing import Choice
from .execution import Run
from .kernels.client import Error
from .master import Master
from .planning import Plan, Step
from .record import OTHER_FILE, Verdict
from .session import Outcome
from .verdicts import NOT_ATTEMPTED, kind_of

# What works on a student's computer and not in a clean, confined folder.
OUT_OF_REACH = ("ModuleNotFoundError", "ImportError", "FileNotFoundError", "PermissionError", "OSError", "EOFError")
MISSING_MODULE = re.compile(r"No module named '(\w{1,60})")
UNDEFINED = re.compile(r"NameError: name '(\w{1,60})'")


@dataclass(frozen=True)
class Remark:
    text: str
    note: bool = True  # the student is told
    flag: bool = False  # the instructor is asked to look


def remarks_on(
    master: Master, choice: Choice, plan: Plan, run: Run, files: Sequence[Path], lost: Mapping[str, Verdict]
) -> list[Remark]:
    """`lost` has the verdict of each test that an attempted exercise failed."""
    match, tests, unparsed = choice.match, plan.tests, dict(unparsed_answers(plan, run))
    losing = set(map(exercise_of, lost))
    unanswered = [name for name in map(name_of, filter(is_answer, master.blank.cells)) if name not in match.answers]
    seen_to_pass = [
        name for name, step in tests.items() if _passed_for_them(match.pieces[step.index]) and not run.passed(step)
    ]
    return [
        *_on_the_file(master, choice),
        *_on_documents([file.name for file in files if is_document(file)], unanswered),
        *(Remark(why, flag=True) for name, why in unparsed.items() if name in losing),
        # A doubt about code that earned every mark has cost the student nothing.
        *(Remark(each.text, flag=each.doubt and each.cell in {*losing, *unanswered}) for each in match.repairs),
        *(remark for step in plan.steps for remark in _on_the_step(step, run, bool(lost), files)),
        *(
            Remark(f"`{exercise_of(name)}` lost marks because {why}.", note=False, flag=True)
            for name, verdict in lost.items()
            if exercise_of(name) not in unparsed and (why := _mishap(verdict, run.outcomes[tests[name].index]))
        ),
        *_on_the_run(run),
        *_on_disagreement(seen_to_pass),
    ]


def never_given(master: Master, choice: Choice) -> dict[str, list[str]]:
    """Each answer that may have been added since the student's release, with the cells that mark it.

    The notebook has neither that answer, nor the cell before it, nor the tests after it. A 0 would be unfair.
    """
    if choice.release == fingerprint(master.release) or not choice.match.whole:
        return {}
    cells, unseen = master.blank.cells, {}
    for index, cell in enumerate(cells):
        if is_answer(cell):
            own = [cell, *filter(is_test, takewhile(lambda later: not is_answer(later), cells[index + 1 :]))]
            task = [before for before in cells[max(index - 1, 0) : index] if not is_graded(before)]
            if set(map(name_of, task + own)) <= set(choice.match.missing):
                unseen[name_of(cell)] = [name_of(each) for each in own if points_of(each)]
    return unseen


def _on_the_file(master: Master, choice: Choice) -> Iterator[Remark]:
    if choice.file != f"{master.name}.ipynb":
        yield Remark(f"{OTHER_FILE} {choice.file}.")
    if choice.release not in (None, fingerprint(master.release)):
        yield Remark("The work was done on an older release of the assignment, and graded with the current tests.")
    for name in never_given(master, choice):
        yield Remark(
            f"`{name}` is not in the notebook, and may be newer than it, so the instructor marks it.", flag=True
        )
    for flag in choice.flags:
        yield Remark(flag, note=False, flag=True)


def _on_documents(documents: list[str], unanswered: list[str]) -> Iterator[Remark]:
    if documents and unanswered:
        where = ", ".join(documents[:3])
        yield Remark(f"Answers that are blank in the notebook may be in {where}.", note=False, flag=True)


def unparsed_answers(plan: Plan, run: Run) -> Iterator[tuple[str, str]]:
    """The exercises whose answer cell is not Python, each with what to say of it."""
    for exercise in plan.exercises:
        for step in exercise.answers:
            reply = run.outcomes[step.index].reply
            for error in reply.errors if reply else ():
                if _is_unparsed(error):
                    where = _where(error, step)
                    yield exercise.name, f"`{step.name}` has a syntax error{where}, so the cell could not be run."


def _is_unparsed(error: Error) -> bool:
    return error.kind in ("SyntaxError", "IndentationError", "TabError") and not error.trace


def _mishap(verdict: Verdict, outcome: Outcome) -> str | None:
    """Why a test failed, if the answer was never judged on what it computes. It may then be right but for a slip."""
    said = outcome.why
    if undefined := UNDEFINED.search(said):
        return f"`{undefined[1]}` is not defined"
    if any(finding.mistake == "never_finishes" for finding in verdict.findings):
        return "it never finishes, and was stopped"
    if "object is not callable" in said or "must be the function itself" in said:
        return "something that should be a function is not one"
    if verdict.error == NOT_ATTEMPTED or "NotImplementedError" in said:
        return "its cell was changed, but it returns nothing or still reaches `raise NotImplementedError`"
    return None


def _where(error: Error, step: Step) -> str:
    lines = [line for line in error.lines if 0 < line <= step.request.source.count("\n") + 1]
    return f" in line {lines[0]}" if lines else ""


def _package(message: str, written: str) -> str:
    """The missing package, if `written` names it: the message itself could quote a hidden test."""
    missing = MISSING_MODULE.search(message)
    return f" (no `{missing[1]}`)" if missing and missing[1] in re.findall(r"\w+", written) else ""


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
        said = outcome.why
        if kind := next((kind for kind in OUT_OF_REACH if kind in said), None):
            met = f"{kind}{_package(said, said)}"
            yield Remark(f"A test of `{exercise_of(str(step.name))}` met {met}.", note=False, flag=True)
        return
    for error in outcome.reply.errors:
        kind = kind_of(error.kind)
        where = _where(error, step) + _package(error.message, step.request.source)
        if kind != "NotImplementedError" and not (step.name and _is_unparsed(error)):
            suspect = kind in OUT_OF_REACH and "google" not in error.message
            yield Remark(f"{cell} raised {kind}{where}.", flag=marks_lost and (suspect or not step.students))
        for file in files:
            if marks_lost and (file.name in error.message or f"'{file.name.removesuffix('.py')}'" in error.message):
                yield Remark(f"{cell} needs {file.name}, but only the notebook is graded.", flag=True)


def _on_the_run(run: Run) -> Iterator[Remark]:
    if patched := ", ".join(name[:80] for name in run.patched[:3]):
        yield Remark(f"The code replaced {patched}. The tests used the original.", note=False, flag=True)
    for encore in (each for each in run.encores if each.exercise.name not in run.unspoilt):
        what = (
            "or something that it uses is defined again below its test"
            if encore.redefined
            else "needs a cell that stands below its test"
        )
        yield Remark(f"`{encore.exercise.name}` {what}, so it was tested at the end.", flag=encore.redefined)
    for name in run.unspoilt:
        yield Remark(
            f"Later code changes `{name}` or something that it uses, so it was tested without that.", flag=True
        )


def _passed_for_them(test: Piece) -> bool:
    bundles = [output.get("data") for output in test.saved_outputs]
    reports = [bundle[REPORT_MIME] for bundle in bundles if isinstance(bundle, dict) and REPORT_MIME in bundle]
    raised = any(output.get("output_type") == "error" for output in test.saved_outputs)
    return bool(reports) and not raised


def _on_disagreement(tests: list[str]) -> Iterator[Remark]:
    """The net under all the repairs: whatever the cause, a pass that the student saw and we did not is looked at."""
    if listed := ", ".join(f"`{name}`" for name in dict.fromkeys(map(exercise_of, tests))):
        yield Remark(f"Passed in the saved notebook, but failed here: {listed}.", note=False, flag=True)

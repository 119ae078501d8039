"""A student's feedback: marks, the checker's diagnosis, the instructor's comments and their own answers.

The page is built from a `Result` alone, never from the graded notebook. That holds the hidden tests and
the rubrics, and so may any of its outputs: a student's cell need only print `In`.
"""

import builtins
import json
from dataclasses import dataclass
from typing import Literal

from ...checks.mistakes import MISTAKES
from ...checks.report import title
from ..grading.results import Exercise, Finding, Mark, Result
from ..notebooks import KERNEL
from .pages import Outline, render

Outcome = Literal["full", "part", "none", "blank", "unmarked"]
OUTCOMES: dict[Outcome, str] = {
    "full": "Full marks",
    "part": "Some marks",
    "none": "No marks",
    "blank": "Not attempted",
    "unmarked": "Not marked yet",
}


@dataclass(frozen=True)
class Diagnosis:
    """One thing that went wrong."""

    message: str
    mistake: str = ""
    lesson: str = ""
    crash: str = ""


def feedback_page(outline: Outline, result: Result) -> str:
    return _render("feedback.html", outline, result, for_notebook=False)


def feedback_notebook(outline: Outline, result: Result) -> str:
    """The same feedback as a notebook, for Canvas, which hands it out under the name of the student's own."""
    html = _render("feedback_body.html", outline, result, for_notebook=True)
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}
    cell = {
        "id": "feedback",
        "cell_type": "code",
        "metadata": {"editable": False},
        "source": "# Your feedback is below. Do not run this cell: that would clear it.",
        "execution_count": None,
        "outputs": [output],
    }
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}, "cells": [cell]})


def outcome(exercise: Exercise) -> Outcome:
    if exercise.score is None:
        return "unmarked"
    if not exercise.score and exercise.answer is None:
        return "blank"
    if exercise.score >= exercise.max_score:
        return "full"
    return "part" if exercise.score else "none"


def has_remarks(exercise: Exercise) -> bool:
    """Whether there is more to say than "full marks"."""
    by_hand = any(mark.overridden or mark.extra_credit for mark in exercise.marks)
    return outcome(exercise) != "full" or bool(exercise.comment) or by_hand


def diagnoses(exercise: Exercise) -> list[Diagnosis]:
    """Why tests failed, each reason once. What a visible test has explained is not repeated for a hidden one."""
    failed = [mark for mark in exercise.marks if mark.passed is False]
    findings = [(finding, mark.hidden) for mark in failed for finding in mark.findings]
    explained = {finding.step for finding, _ in findings if not finding.hidden}
    shown = [(finding, hidden) for finding, hidden in findings if not (finding.hidden and finding.step in explained)]
    found = [_diagnosis(finding, hidden, exercise.answer or "") for finding, hidden in shown]
    found += [Diagnosis(mark.error or "A test failed.") for mark in failed if not mark.findings]
    return list(dict.fromkeys(found))


def _diagnosis(finding: Finding, hidden: bool, answer: str) -> Diagnosis:
    known = MISTAKES.get(finding.mistake or "")
    mistake, lesson = (known.title, str(known.lesson)) if known else ("", "")
    if finding.message is None:
        return Diagnosis(_located(finding, hidden), mistake, lesson)
    message, _, excerpt = finding.message.partition("\n")
    return Diagnosis(message, mistake, finding.lesson or lesson, _crash(excerpt, answer))


def _located(finding: Finding, hidden: bool) -> str:
    """For a finding whose own words are withheld: it is of a hidden case, or they could quote one."""
    if finding.step in (None, "value") and finding.layer is None:
        rounding = " If the task asks for a number of decimal places, check that too." * (finding.step == "value")
        return f"A {'hidden' if hidden else 'visible'} test did not get the value that it expected.{rounding}"
    step = f" in the {title(finding.step)}" if finding.step else ""
    layer = f", at layer {finding.layer}" if finding.layer is not None else ""
    return f"On a {'hidden' if hidden else 'visible'} case, your answer goes wrong{step}{layer}."


def _crash(excerpt: str, answer: str) -> str:
    """The student's own lines, and the kind of error. Its text is theirs to choose, so it could quote a hidden test."""
    own = {line.strip() for line in answer.splitlines()}
    lines = [line.strip() for line in excerpt.splitlines()]
    kinds = [kind for line in lines if isinstance(getattr(builtins, kind := line.partition(":")[0], None), type)]
    return "\n".join([*(line for line in lines if line and line in own), *kinds[:1]])


def _part(mark: Mark) -> str:
    """`backprop-output` is the part "output"."""
    return mark.cell.partition("-")[2].replace("_", " ") or "answer"


def _render(template: str, outline: Outline, result: Result, for_notebook: bool) -> str:
    helpers = {"outcome": outcome, "diagnoses": diagnoses, "has_remarks": has_remarks, "part": _part}
    return render(template, outline=outline, result=result, for_notebook=for_notebook, OUTCOMES=OUTCOMES, **helpers)

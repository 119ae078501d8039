"""A student's feedback: marks, the checker's diagnosis, the instructor's comments and their own answers.

The page is built from a `Result` alone, never from the graded notebook. That holds the hidden tests and
the rubrics, and so may any of its outputs: a student's cell need only print `In`.
"""

import json
from dataclasses import dataclass
from typing import Literal

from ...checks.mistakes import MISTAKES
from ..grading.results import Exercise, Finding, Mark, Result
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
    """One thing that went wrong. `where` is empty when the message itself says."""

    where: str = ""
    mistake: str = ""
    message: str = ""
    lesson: str = ""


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
        "source": "# Your feedback is below. There is nothing to run.",
        "execution_count": None,
        "outputs": [output],
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": [cell]})


def outcome(exercise: Exercise) -> Outcome:
    if exercise.score is None:
        return "unmarked"
    if not exercise.score and exercise.answer is None:
        return "blank"
    if exercise.score >= exercise.max_score:
        return "full"
    return "part" if exercise.score else "none"


def diagnoses(exercise: Exercise) -> list[Diagnosis]:
    """Why tests failed, each reason once. What a visible test has explained is not repeated for a hidden one."""
    failed = [mark for mark in exercise.marks if mark.passed is False]
    findings = [finding for mark in failed for finding in mark.findings]
    explained = {finding.step for finding in findings if not finding.hidden}
    found = [_diagnosis(finding) for finding in findings if not (finding.hidden and finding.step in explained)]
    found += [_failure(mark) for mark in failed if not mark.findings]
    return list(dict.fromkeys(found))


def _diagnosis(finding: Finding) -> Diagnosis:
    known = MISTAKES.get(finding.mistake or "")
    title, lesson = (known.title, str(known.lesson)) if known else ("", "")
    if finding.message is not None:
        return Diagnosis(mistake=title, message=finding.message, lesson=finding.lesson or lesson)
    step = f" in the step “{_spoken(finding.step)}”" if finding.step else ""
    layer = f", at layer {finding.layer}" if finding.layer is not None else ""
    return Diagnosis(where=f"On a hidden case, your answer went wrong{step}{layer}.", mistake=title, lesson=lesson)


def _failure(mark: Mark) -> Diagnosis:
    return Diagnosis(message=mark.error or "A test failed.")


def _spoken(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").replace("delta", "δ")


def _part(mark: Mark) -> str:
    """`backprop-hidden_delta` is the part "hidden δ"."""
    return _spoken(mark.cell.partition("-")[2]) or "answer"


def _render(template: str, outline: Outline, result: Result, for_notebook: bool) -> str:
    helpers = {"outcome": outcome, "diagnoses": diagnoses, "part": _part, "OUTCOMES": OUTCOMES}
    return render(template, outline=outline, result=result, for_notebook=for_notebook, **helpers)

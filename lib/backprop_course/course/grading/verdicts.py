"""How a test ended, in words that give nothing of a hidden test away.

What a kernel says is under the control of the student's code. So a name is passed on only if it is one of ours, and
a message only if a kernel that was sent no hidden test gave the same one.
"""

import builtins
from functools import cache
from typing import Any

from ...checks.mistakes import MISTAKES
from ...checks.registry import exercises
from ...checks.report import INTERFACE
from .execution import Run, failed_visibly
from .kernels.client import Reply
from .kernels.protocol import Request
from .planning import Plan
from .record import Finding, Verdict
from .session import Outcome
from .submitted import text

NOT_ATTEMPTED = "Not attempted."
MOST_FINDINGS = 10
MOST_LAYERS = 100
LONGEST_MESSAGE = 2000


def verdicts_of(plan: Plan, run: Run) -> dict[str, Verdict]:
    """The verdict of each test, by its name."""
    return {name: _verdict(step.request, run.outcomes[step.index]) for name, step in plan.tests.items()}


def _verdict(request: Request, outcome: Outcome) -> Verdict:
    if outcome.passed:
        return Verdict(passed=True)
    if outcome.reply is None or not outcome.reply.errors:
        return Verdict(passed=False, error=f"The test was stopped: your code {outcome.stops[0]}.")
    report, error = _failed_report(outcome.reply), outcome.reply.errors[0]
    hidden = not failed_visibly(request, outcome.reply) or report.get("seed", 0) != 0
    if report.get("attempted") is False:
        return Verdict(False, hidden, NOT_ATTEMPTED)

    public = Reply() if hidden else outcome.in_the_open or Reply()
    shown = _findings(_failed_report(public))
    if findings := tuple(dict.fromkeys(_finding(each, each in shown) for each in _findings(report))):
        return Verdict(False, hidden, findings=findings)
    if error.message in [each.message for each in public.errors]:
        return Verdict(False, error=_short(error.message))
    return Verdict(False, hidden, f"{'A hidden' if hidden else 'The'} test raised {kind_of(error.kind)}.")


def kind_of(claimed: str) -> str:
    """The name of a built-in exception."""
    return claimed if isinstance(getattr(builtins, claimed, None), type) else "Exception"


def _failed_report(reply: Reply) -> dict[str, Any]:
    return reply.report if isinstance(reply.report, dict) and reply.report.get("passed") is False else {}


def _findings(report: dict[str, Any]) -> list[dict[str, Any]]:
    listed = report.get("findings")
    return [each for each in listed[:MOST_FINDINGS] if isinstance(each, dict)] if isinstance(listed, list) else []


def _finding(told: dict[str, Any], public: bool) -> Finding:
    step, mistake, layer = _short(told.get("step")), _short(told.get("mistake")), told.get("layer")
    located = (
        step if step and (public or step in _steps()) else None,
        layer if type(layer) is int and 0 <= layer <= MOST_LAYERS else None,
        mistake if mistake in MISTAKES else None,
    )
    words = (_short(told.get("message")), _short(told.get("lesson")) or None) if public else (None, None)
    return Finding(*located, *words)


@cache
def _steps() -> frozenset[str]:
    return frozenset([INTERFACE, *(step for exercise in exercises().values() for step in exercise.own_steps())])


def _short(value: Any) -> str:
    return text(value).strip()[:LONGEST_MESSAGE]

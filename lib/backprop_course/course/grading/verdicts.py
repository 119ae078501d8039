"""How a test ended, in words that give nothing of a hidden test away."""

import builtins
import re
from typing import Any

from .execution import Outcome
from .kernels.protocol import Request
from .record import Finding, Verdict
from .submitted import text

NAME = re.compile(r"[A-Za-z][\w, ]{0,79}", re.ASCII)
MOST_FINDINGS = 10
LONGEST_MESSAGE = 2000


def verdict_of(request: Request, outcome: Outcome) -> Verdict:
    if outcome.passed:
        return Verdict(passed=True)
    if outcome.reply is None or not outcome.reply.errors:
        return Verdict(passed=False, error=f"The test was stopped: your code {outcome.stops[0]}.")
    error = outcome.reply.errors[0]
    report = outcome.reply.report
    report = report if isinstance(report, dict) and report.get("passed") is False else {}
    in_hidden_lines = not error.lines or not set(request.hidden).isdisjoint(error.lines)
    hidden = bool(request.hidden and in_hidden_lines) or report.get("seed", 0) != 0
    listed = report.get("findings")
    listed = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    findings = tuple(dict.fromkeys(_finding(each, hidden) for each in listed[:MOST_FINDINGS]))
    if report.get("attempted") is False:
        return Verdict(False, hidden, "Not attempted.")
    if findings:
        return Verdict(False, hidden, findings=findings)
    return Verdict(False, hidden, f"A hidden test raised {kind_of(error.kind)}." if hidden else _short(error.message))


def kind_of(claimed: str) -> str:
    """The name of a built-in exception. Any other name could have been made to carry data."""
    return claimed if isinstance(getattr(builtins, claimed, None), type) else "Exception"


def _finding(told: dict[str, Any], hidden: bool) -> Finding:
    step, layer, mistake = _name(told.get("step")), told.get("layer"), _name(told.get("mistake"))
    layer = layer if type(layer) is int and 0 <= layer < 1000 else None
    if hidden:
        return Finding(step, layer, mistake)
    return Finding(step, layer, mistake, _short(told.get("message")), _short(told.get("lesson")) or None)


def _name(value: Any) -> str | None:
    return value if isinstance(value, str) and NAME.fullmatch(value) else None


def _short(value: Any) -> str:
    return text(value).strip()[:LONGEST_MESSAGE]

"""Showing a report: as HTML under IPython, and as plain text elsewhere."""

import re
import sys
from collections.abc import Sequence
from html import escape

from .mistakes import BUILT_IN
from .report import INTERFACE, Finding, Report, title

REPORT_MIME = "application/vnd.backprop-course.report+json"

# Text keeps the theme's own colour, and tints are translucent, so one style serves light and dark.
_PASSED, _FAILED, _WAITING = "0,158,115", "213,94,0", "128,128,128"
_BLOCK = "margin:0.4em 0 0;padding:0.4em 0.7em;background:rgba(128,128,128,0.12);white-space:pre-wrap;font-size:90%"


class CheckFailed(AssertionError):
    """An answer did not pass. The message is the report."""

    def __init__(self, report: Report) -> None:
        super().__init__(str(report))
        self.report = report

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback. The report stands just above it."""
        return [f"CheckFailed: {self.report.heading}"]


def announce(report: Report, step: str | Sequence[str] | None = None) -> None:
    """Show the report, or its part about `step`, and raise CheckFailed unless that passed."""
    __tracebackhide__ = True
    report = report.about(step)
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        from IPython.display import display

        display({"text/html": html(report), "text/plain": str(report), REPORT_MIME: report.as_json()}, raw=True)
    elif report.passed:
        print(report)
    if not report.passed:
        raise CheckFailed(report) from None


def html(report: Report) -> str:
    """The report as a card. Anything that a student wrote stays text."""
    colour, mark = (_PASSED, "✓") if report.passed else (_FAILED, "✗") if report.attempted else (_WAITING, "○")
    parts = [f"<div><strong>{mark} {escape(report.heading)}</strong></div>"]
    if report.attempted and not report.passed and not report.asked and len(report.steps) > 2:
        parts.append(f'<div style="margin-top:0.4em">{" ".join(_badge(report, step) for step in report.steps)}</div>')
    if report.summary:
        parts.append(f'<div style="margin-top:0.4em">{prose(report.summary)}</div>')
    parts += map(_finding, report.findings)
    if report.afterword:
        parts.append(f'<div style="margin-top:0.6em">{prose(report.afterword)}</div>')
    if report.printed:
        printed = f'<pre style="{_BLOCK}">{escape(report.printed)}</pre>'
        summary = "<summary>What your function printed</summary>"
        parts.append(f'<details style="margin-top:0.6em">{summary}{printed}</details>')
    style = f"border-left:4px solid rgb({colour});background:rgba({colour},0.08);padding:0.6em 1em;max-width:54em"
    classes = "backprop-report tex2jax_ignore mathjax_ignore"  # MathJax must leave a student's dollar signs alone
    return f'<div class="{classes}" style="{style};line-height:1.5">{"".join(parts)}</div>'


def _badge(report: Report, step: str) -> str:
    if any(finding.step == step for finding in report.findings):
        colour, mark = _FAILED, "✗"
    elif step == INTERFACE:
        return ""
    else:
        colour, mark = (_PASSED, "✓") if step in report.right else (_WAITING, "?")
    style = f"border:1px solid rgb({colour});border-radius:1em;padding:0 0.6em;font-size:90%;display:inline-block"
    return f'<span style="{style}">{mark} {escape(title(step))}</span>'


def _finding(finding: Finding) -> str:
    label = f"<strong>{prose(BUILT_IN[finding.mistake].title)}.</strong> " if finding.mistake in BUILT_IN else ""
    pointer = f" <em>See {escape(str(finding.lesson))}.</em>" if finding.lesson else ""
    excerpt = f'<pre style="{_BLOCK}">{escape(finding.excerpt)}</pre>' if finding.excerpt else ""
    return f'<div style="margin-top:0.6em">{label}{prose(finding.message)}{pointer}{excerpt}</div>'


def prose(text: str) -> str:
    """Escaped, with `code` and the layer numbers in a^(l) set as such."""
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return re.sub(r"\^(\([^()]{1,4}\))", r"<sup>\1</sup>", text)

"""What a diagnosis found, and how it reads as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .lessons import Lesson
from .mistakes import BUILT_IN

INTERFACE = "interface"

_TITLES = {
    "forward": "forward pass",
    "pre_activation": "equation for z",
    "activation": "equation for a",
    "output_delta": "output-layer δ",
    "hidden_delta": "hidden-layer δ",
    "frozen": "freezing",
    "order": "order of samples",
    "losses": "record of losses",
}


def title(step: str) -> str:
    """A step's name in a sentence."""
    return _TITLES.get(step, step.replace("_", " "))


def listed(words: Iterable[str]) -> str:
    """'a', 'a and b', 'a, b and c'."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def quoted(names: Iterable[str]) -> str:
    return listed(f"`{name}`" for name in names)


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong. `mistake` is a key of MISTAKES, or None if it is located but not recognised.

    `excerpt` holds the student's own lines, the error and the shapes, if the function crashed.
    """

    step: str
    message: str
    layer: int | None = None
    mistake: str | None = None
    lesson: Lesson | None = None
    excerpt: str = ""

    def adding(self, sentence: str) -> Finding:
        return replace(self, message=f"{self.message} {sentence}".strip())


def named(step: str, mistake: str | None, seen: str = "", layer: int | None = None) -> Finding:
    """A finding that says what was seen, then gives the mistake's hint."""
    return Finding(step, seen, layer, mistake).adding(BUILT_IN[mistake].hint if mistake in BUILT_IN else "")


@dataclass(frozen=True)
class Verdict:
    """An exercise's judgement. A step is earned unless a finding blames it, it is `unsure`, or the answer is `void`.

    A `repeated` step shows only a mistake that is blamed on an earlier one: it is not right, but costs nothing more.
    """

    findings: Sequence[Finding] = ()
    unsure: frozenset[str] = frozenset()
    repeated: frozenset[str] = frozenset()
    void: bool = False

    @property
    def doubt(self) -> int:
        """Of two accounts of one answer, the one with less is believed."""
        return sum(1 if finding.mistake else 3 for finding in self.findings)


@dataclass(frozen=True, repr=False)
class Report:
    """The diagnosis of one answer. `earned` are the steps that get their marks, and `right` those seen to be right."""

    exercise: str
    steps: tuple[str, ...]
    findings: list[Finding] = field(default_factory=list)
    earned: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    seed: int = 0
    attempted: bool = True
    printed: str = ""
    asked: tuple[str, ...] = ()
    praise: str = "Right on every case tried."

    @property
    def passed(self) -> bool:
        return set(self.asked) <= set(self.earned) if self.asked else not self.findings

    def about(self, step: str | Sequence[str] | None) -> Report:
        """The report on these steps alone. A step that could not be confirmed keeps the findings that prevented it."""
        if step is None:
            return self
        asked = (step,) if isinstance(step, str) else tuple(step)
        if not asked or not set(asked) <= set(self.steps):
            raise ValueError(f"step must be among {', '.join(map(repr, self.steps))}; got {step!r}")
        lost = set(asked) - set(self.earned)
        own = [finding for finding in self.findings if finding.step in lost]
        return replace(self, asked=asked, findings=own if lost == {f.step for f in own} else self.findings)

    @property
    def heading(self) -> str:
        name = f"{self.exercise} ({listed(map(title, self.asked))})" if self.asked else self.exercise
        return f"{name}: {'passed' if self.passed else 'not right yet' if self.attempted else 'not attempted yet'}"

    @property
    def summary(self) -> str:
        """What is right."""
        if self.passed and not set(self.asked) <= set(self.right):
            return "This repeats a mistake that is counted in an earlier step, so it costs nothing here."
        if self.passed:
            return "" if self.asked else self.praise
        if self.asked:
            blamed = not self.attempted or set(self.asked) & {finding.step for finding in self.findings}
            return "" if blamed else "This step cannot be confirmed until the following is put right."
        before = self._right_steps(before=True)
        if before and not self._names_things:
            return f"Passed so far: {listed(before)}."
        return f"Your {listed(before)} {'are' if len(before) > 1 else 'is'} right." if before else ""

    @property
    def afterword(self) -> str:
        """What is right after the first mistake."""
        after = [] if self.passed or self.asked else self._right_steps(before=False)
        if after and not self._names_things:
            return f"Passed: {listed(after)}."
        return f"Nothing else is wrong in your {listed(after)}." if after else ""

    @property
    def _names_things(self) -> bool:
        """Whether the steps read well after "your". A judge's may be called anything."""
        return all(step in (*_TITLES, INTERFACE) or "gradient" in step or "update" in step for step in self.steps)

    def _right_steps(self, before: bool) -> list[str]:
        first = min(self.steps.index(finding.step) for finding in self.findings)
        return [title(s) for s in self.right if s != INTERFACE and (self.steps.index(s) < first) == before]

    def __str__(self) -> str:
        parts = [self.heading, self.summary]
        for finding in self.findings:
            pointer = f" See {finding.lesson}." if finding.lesson else ""
            parts += [finding.message + pointer, textwrap.indent(finding.excerpt, "    ")]
        parts.append(self.afterword)
        if self.printed:
            parts += ["Your function printed:", textwrap.indent(self.printed, "    ")]
        return "\n".join(part for part in parts if part)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from .display import html  # which imports this module

        return html(self)

    def as_json(self) -> dict[str, Any]:
        """What graders read from a notebook's outputs."""
        findings = [
            {
                "step": finding.step,
                "layer": finding.layer,
                "mistake": finding.mistake,
                "message": f"{finding.message}\n{finding.excerpt}".strip(),
                "lesson": str(finding.lesson) if finding.lesson else None,
            }
            for finding in self.findings
        ]
        head = {"exercise": self.exercise, "step": ", ".join(self.asked) or None, "seed": self.seed}
        return head | {"passed": self.passed, "attempted": self.attempted, "findings": findings}

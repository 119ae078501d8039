"""What every exercise is."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from . import lessons
from .lessons import Lesson
from .mistakes import BUILT_IN, Mistake
from .report import INTERFACE, Finding, Report, Verdict, named, quoted
from .running.isolation import isolated
from .running.student import Call, Refusal, Student

FINITE_DIFFERENCES = named(INTERFACE, "finite_differences", "Your function seems to use finite differences.")
RETURNS_NOTHING = named(INTERFACE, "returns_nothing", "Your function returns None.")

# A mistake taught in one of these is better explained there than in the section on the step where it showed.
_SPECIAL_SECTIONS = {lessons.SHAPES, lessons.UPDATE_ORDER, lessons.SLOPE_AT_Z, lessons.WHAT_BACKPROP_SAVES}


def by_name(function: Callable[..., Any], available: Mapping[str, Any]) -> Any:
    """Call a declared function with just the arguments that it lists."""
    return function(**{name: available[name] for name in parameters(function) if name in available})


@lru_cache(maxsize=256)
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


@dataclass(frozen=True)
class Slip:
    """A mistake particular to one exercise: the `loss` whose gradient it computes, or the result that it `gives`."""

    name: str
    title: str
    message: str
    _: KW_ONLY
    loss: Callable[..., Any] | None = None
    gives: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        if (self.loss is None) == (self.gives is None):
            raise ValueError(f"Slip {self.name!r} needs either loss= or gives=")


@dataclass(frozen=True)
class Exercise(ABC):
    """`lesson` is the section that a report points to. `may_call` names library functions that an answer may use."""

    name: str
    _: KW_ONLY
    lesson: tuple[int, str] | None = None
    may_call: Sequence[str] = ()
    slips: Sequence[Slip] = ()

    @abstractmethod
    def own_steps(self) -> Sequence[str]:
        """The steps, in order, besides `interface`."""

    @abstractmethod
    def examine(self, student: Student, rng: np.random.Generator) -> Verdict: ...

    def allowed(self) -> set[str]:
        return {"activations", *self.may_call}

    def section(self, step: str) -> Lesson | None:
        return Lesson(*self.lesson) if self.lesson else None

    def mistakes(self) -> dict[str, Mistake]:
        lesson = Lesson(*self.lesson) if self.lesson else lessons.WHOLE_ALGORITHM
        return {slip.name: Mistake(slip.title, slip.message, lesson) for slip in self.slips}

    def diagnose(self, function: Callable[..., Any], seed: int) -> Report:
        steps = tuple(dict.fromkeys([*self.own_steps(), INTERFACE]))
        student, attempted = Student(function, self.allowed(), seed), True
        with isolated():
            try:
                verdict = self.examine(student, np.random.default_rng(seed))
            except Refusal as refusal:
                verdict, attempted = Verdict([refusal.finding], frozenset(steps), void=True), refusal.attempted
        findings = [self._pointed(finding) for finding in _with_changed_arguments(verdict.findings, student.calls)]
        if strays := {finding.step for finding in findings} - set(steps):
            raise ValueError(f"exercise {self.name!r} has the steps {steps}, but a finding names {strays}")
        findings.sort(key=lambda finding: steps.index(finding.step))
        clear = [step for step in steps if step not in verdict.unsure and all(f.step != step for f in findings)]
        right = tuple(step for step in clear if step not in verdict.repeated)
        shown = next((call for call in student.calls if call.crash), student.calls[0] if student.calls else None)
        printed = shown.printed if shown and findings else ""
        return Report(self.name, steps, findings, () if verdict.void else tuple(clear), right, seed, attempted, printed)

    def _pointed(self, finding: Finding) -> Finding:
        """The finding with the lesson to reread, and with its slip's message if it is a declared one."""
        mistake = BUILT_IN.get(finding.mistake or "")
        if slip := next((slip for slip in self.slips if slip.name == finding.mistake and not mistake), None):
            finding = finding.adding(slip.message)
        if finding.lesson:
            return replace(finding, lesson=Lesson(*finding.lesson))
        if mistake and mistake.lesson in _SPECIAL_SECTIONS:
            return replace(finding, lesson=mistake.lesson)
        general = Lesson(*self.lesson) if self.lesson else None
        return replace(finding, lesson=general if finding.step == INTERFACE else self.section(finding.step))


def _with_changed_arguments(findings: Sequence[Finding], calls: Sequence[Call]) -> list[Finding]:
    changed = dict.fromkeys(name for call in calls for name in call.changed)
    if any(finding.mistake == "updates_during_backward" for finding in findings):
        changed = {name: None for name in changed if name not in ("weights", "biases")}  # the same mistake
    if not changed:
        return list(findings)
    return [*findings, named(INTERFACE, "mutates_inputs", f"Your function changes the {quoted(changed)} passed in.")]

"""The examination that all exercises with a true result for each case share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..cases import crashed, describe, with_crash
from ..exercise import FINITE_DIFFERENCES, RETURNS_NOTHING, Exercise
from ..numerical import close, flat
from ..report import INTERFACE, Finding, Verdict, named, quoted
from ..running import probes, state
from ..running.student import Call, Case, Refusal, Student

_VITAL = ("x", "y", "w", "weights")
_WITHOUT_TARGET = ("loss_derivative_missing", "target_missing")  # slips that learners do make


@dataclass(frozen=True)
class ByCases(Exercise):
    differentiates: ClassVar[bool] = True  # so finite differences are no answer
    follows_through: ClassVar[bool] = False  # steps are judged on the student's own earlier values

    @abstractmethod
    def draw_cases(self, rng: np.random.Generator) -> Iterable[Case]:
        """Reports speak of the first that shows the mistake."""

    @abstractmethod
    def expected(self, case: Case) -> Any: ...

    @abstractmethod
    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        """Judge the calls that did not crash."""

    def explain_crash(self, student: Student, calls: Sequence[Call], call: Call, verdict: Verdict) -> Verdict:
        """Add `call`, the first of `calls` to crash, to the verdict on those that did not."""
        steps = self.own_steps()
        crash = crashed(steps[0] if len(steps) == 1 else INTERFACE, call)
        return Verdict(with_crash(verdict.findings, crash, call), frozenset(steps))

    def examine(self, student: Student, rng: np.random.Generator) -> Verdict:
        # The first case comes twice over, with other numbers, to catch what is kept from one call for the next.
        cases = [next(iter(self.draw_cases(rng))), *self.draw_cases(rng)]
        if (verdict := self._on(student, cases)) is not None:
            return verdict
        # What the answer computes may still be right, which shows once its memory is wiped before each call.
        kept = named(INTERFACE, "state_between_calls", "The result depends on the calls made before.")
        student.forgets = state.memory(student.function)
        verdict = self._on(student, cases) if student.forgets else None
        if verdict is None or verdict.void or not all(finding.mistake for finding in verdict.findings):
            raise Refusal(kept)
        return replace(verdict, findings=[*verdict.findings, kept])

    def _on(self, student: Student, cases: Sequence[Case]) -> Verdict | None:
        """The verdict, or None if the answer keeps state."""
        calls = [student.run(probes.as_floats(case) or case) for case in cases]
        sound, crash = [call for call in calls if not call.crash], next((c for c in calls if c.crash), None)
        if sound and all(call.result is None for call in sound):
            raise Refusal(RETURNS_NOTHING)
        if sound and self.differentiates and probes.uses_finite_differences(student, sound):
            raise Refusal(FINITE_DIFFERENCES)
        verdict = self.assess(student, sound) if sound else Verdict(unsure=frozenset(self.own_steps()))
        if (crash or verdict.findings) and state.keeps_state(student, calls):
            return None
        if crash:
            return replace(self.explain_crash(student, calls, crash, verdict), void=True)
        if any(finding.step != INTERFACE for finding in verdict.findings):
            verdict = self._with_ignored_arguments(student, calls[0], verdict)
        if any(map(_is_unnamed, verdict.findings)):
            return verdict
        if finding := _truncation(student, cases, calls):
            return replace(verdict, findings=[*verdict.findings, finding], void=verdict.void or bool(finding.excerpt))
        return verdict

    def _with_ignored_arguments(self, student: Student, call: Call, verdict: Verdict) -> Verdict:
        """Ignoring an argument is a clue where the mistake has no name. Ignoring the data or the weights is junk."""
        unnamed = next(filter(_is_unnamed, verdict.findings), None)
        vital = set(_VITAL if self.follows_through else ())
        if any(finding.mistake in _WITHOUT_TARGET for finding in verdict.findings):
            vital.discard("y")
        ignored = probes.ignored_arguments(student, call, call.case if unnamed else vital, self.expected)
        if vital & set(ignored) - {"y"} and not verdict.void and not unnamed:  # then any name fitted by coincidence
            unnamed = Finding(verdict.findings[0].step, f"Your values are wrong for {describe(call.case)}.")
            verdict = replace(verdict, findings=[unnamed])
        if unnamed:
            told = unnamed.adding(f"The result does not depend on {quoted(ignored)}.") if ignored else unnamed
            if outside := state.outside_data(student.function):
                told = told.adding(f"It reads {quoted(outside)} from the notebook, not from its arguments.")
            if ignored and outside:
                told = named(told.step, "argument_ignored", told.message, told.layer)
            verdict = replace(verdict, findings=[told if f is unnamed else f for f in verdict.findings])
        return Verdict(verdict.findings, frozenset(self.own_steps()), void=True) if vital & set(ignored) else verdict


def _is_unnamed(finding: Finding) -> bool:
    return finding.mistake is None and finding.step != INTERFACE


def _truncation(student: Student, cases: Sequence[Case], calls: Sequence[Call]) -> Finding | None:
    """A case with integers has been run as floats. If it now gives something else, that is a mistake of its own."""
    for case, call in zip(cases, calls):
        if case is call.case or call.changed:
            continue
        whole = student.run(case)
        if whole.crash or not close(flat(whole.result), flat(student.run(call.case).result)):
            seen = f"It goes wrong when given integers in {quoted(n for n in case if case[n] is not call.case[n])}."
            return replace(
                named(INTERFACE, "integer_truncation", seen), excerpt=whole.crash.excerpt if whole.crash else ""
            )
    return None

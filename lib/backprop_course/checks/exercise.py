"""What every exercise is, and the examination that all exercises with cases share."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from . import draw, lessons
from .lessons import Lesson
from .mistakes import BUILT_IN, Mistake
from .numerical import close, flat
from .report import INTERFACE, Finding, Report, Verdict, listed, named
from .running import probes
from .running.student import Call, Case, Refusal, Student, isolated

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
        student, attempted = Student(function, self.allowed()), True
        with isolated(seed):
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
    changed = dict.fromkeys(f"`{name}`" for call in calls for name in call.changed)
    if not changed or any(finding.mistake == "updates_during_backward" for finding in findings):
        return list(findings)
    return [*findings, named(INTERFACE, "mutates_inputs", f"Your function changes the {listed(changed)} passed in.")]


@dataclass(frozen=True)
class ByCases(Exercise):
    """An exercise with a true result for each case."""

    differentiates: ClassVar[bool] = True  # so finite differences are no answer
    follows_through: ClassVar[bool] = False  # steps are judged on the student's own earlier values

    @abstractmethod
    def draw_cases(self, rng: np.random.Generator) -> Iterable[Case]:
        """The first is the one that reports speak of, where it shows the mistake."""

    @abstractmethod
    def expected(self, case: Case) -> Any: ...

    @abstractmethod
    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        """Judge the calls that returned something."""

    def explain_crash(self, student: Student, calls: Sequence[Call], verdict: Verdict) -> Verdict:
        """Add the first crash to the verdict on the other calls."""
        call = next(call for call in calls if call.crash)
        steps = self.own_steps()
        crash = crashed(steps[0] if len(steps) == 1 else INTERFACE, call)
        return replace(verdict, findings=with_crash(verdict.findings, crash), unsure=frozenset(steps))

    def examine(self, student: Student, rng: np.random.Generator) -> Verdict:
        cases = list(self.draw_cases(rng))
        if (verdict := self._on(student, cases)) is not None:
            return verdict
        # What the answer computes may still be right, which shows once its memory is wiped before each call.
        state = named(INTERFACE, "state_between_calls", "The result depends on the calls made before.")
        student.forgets = probes.memory(student.function)
        verdict = self._on(student, cases) if student.forgets else None
        if verdict is None or verdict.void or not all(finding.mistake for finding in verdict.findings):
            raise Refusal(state)
        return replace(verdict, findings=[*verdict.findings, state])

    def _on(self, student: Student, cases: Sequence[Case]) -> Verdict | None:
        """The verdict, or None if the answer keeps state."""
        calls, about_integers = _run_all(student, cases)
        sound = [call for call in calls if not call.crash]
        if sound and all(call.result is None for call in sound):
            raise Refusal(RETURNS_NOTHING)
        if sound and self.differentiates and probes.uses_finite_differences(student, sound):
            raise Refusal(FINITE_DIFFERENCES)
        verdict = self.assess(student, sound) if sound else Verdict(unsure=frozenset(self.own_steps()))
        crashes = len(sound) < len(calls)
        if self._keeps_state(student, calls, bool(verdict.findings) or crashes):
            return None
        if crashes:
            verdict = replace(self.explain_crash(student, calls, verdict), void=True)
        elif any(finding.mistake is None and finding.step != INTERFACE for finding in verdict.findings):
            verdict = self._with_ignored_arguments(student, calls[0], verdict)
        void = verdict.void or any(finding.excerpt for finding in about_integers)
        return replace(verdict, findings=[*verdict.findings, *about_integers], void=void)

    def _keeps_state(self, student: Student, calls: Sequence[Call], wrong: bool) -> bool:
        if wrong:
            return probes.keeps_state(student, calls)
        again = student.run(calls[0].case)
        twin = probes.nudged(dict(calls[0].case))
        if not close(flat(again.result), flat(calls[0].result)):
            return True
        # A store filled once for each shape shows only when the same shapes come with other numbers.
        remembered = bool(probes.memory(student.function)) and close(flat(student.run(twin).result), flat(again.result))
        return remembered and not close(flat(self.expected(twin)), flat(self.expected(calls[0].case)))

    def _with_ignored_arguments(self, student: Student, call: Call, verdict: Verdict) -> Verdict:
        ignored = probes.ignored_arguments(student, call, self.expected)
        if not ignored:
            return verdict
        findings = list(verdict.findings)
        at = next(i for i, finding in enumerate(findings) if finding.mistake is None and finding.step != INTERFACE)
        findings[at] = findings[at].adding(f"The result does not depend on {listed(f'`{n}`' for n in ignored)}.")
        if outside := probes.outside_data(student.function):
            seen = f"{findings[at].message} It reads {listed(f'`{name}`' for name in outside)} from the notebook."
            findings[at] = named(findings[at].step, "argument_ignored", seen, findings[at].layer)
        if self.follows_through and set(ignored) & {"x", "y", "w", "weights"}:
            return Verdict(findings, frozenset(self.own_steps()), void=True)
        return replace(verdict, findings=findings)


def _run_all(student: Student, cases: Iterable[Case]) -> tuple[list[Call], list[Finding]]:
    """Run each case. One with integers is run as floats too, so that truncation is blamed on its own."""
    calls, findings = [], []
    for case in cases:
        floats = probes.as_floats(case)
        call = student.run(floats or case)
        calls.append(call)
        if floats is None or call.crash or call.changed or findings:
            continue
        whole = student.run(case)
        if whole.crash or not (close(flat(whole.result), flat(call.result)) or _unrepeatable(student, call)):
            names = listed(f"`{name}`" for name in case if case[name] is not floats[name])
            finding = named(INTERFACE, "integer_truncation", f"It goes wrong when given integers in {names}.")
            findings.append(replace(finding, excerpt=whole.crash.excerpt if whole.crash else ""))
    return calls, findings


def _unrepeatable(student: Student, call: Call) -> bool:
    return not close(flat(student.run(call.case).result), flat(call.result))


def describe(case: Case) -> str:
    """The case in a few words, such as 'a 3-4-5-2 tanh network'."""
    name = draw.name_of(case.get("sigma", case.get("sigma_prime")))
    kind = f"{name} " if name and name != draw.WAVY.name else ""
    aside = " with an unfamiliar σ" if name == draw.WAVY.name else ""
    weights = case.get("weights")
    if isinstance(weights, list) and all(np.ndim(W) == 2 for W in weights):
        sizes = "-".join(map(str, [weights[0].shape[1], *map(len, weights)]))
        return f"a {sizes} {kind}network{aside}".replace("relu", "ReLU")
    if np.ndim(case.get("w")) == 1:
        count = len(case["w"])
        return f"a {kind}neuron{aside} that has {count} input{'s' * (count > 1)}".replace("relu", "ReLU")
    shapes = [f"`{key}` of shape {value.shape}" for key, value in case.items() if isinstance(value, np.ndarray)]
    return f"a case with {listed(shapes[:3])}" if shapes else "one of the cases"


def crashed(step: str, call: Call, mistake: str | None = None, layer: int | None = None) -> Finding:
    finding = named(step, mistake, f"Your function stops with an error on {describe(call.case)}.", layer)
    return replace(finding, excerpt=call.crash.excerpt if call.crash else "")


def with_crash(findings: Sequence[Finding], crash: Finding) -> list[Finding]:
    """A mistake that crashes on some cases often runs on others. Then the two are one finding."""
    for i, finding in enumerate(findings):
        alike = finding.step == crash.step and crash.mistake in (None, finding.mistake)
        if finding.mistake is None and finding.step == crash.step:
            return [*findings[:i], crash, *findings[i + 1 :]]
        if alike or finding.mistake is None or finding.mistake in _CAN_CRASH:
            where = crash.message.partition(" error on ")[2].partition(". ")[0].removesuffix(".")
            joined = replace(finding.adding(f"On {where} it stops with an error."), excerpt=crash.excerpt)
            return [*findings[:i], joined, *findings[i + 1 :]]
    return [*findings, crash]


_CAN_CRASH = {
    *("missing_transpose", "forward_transposed", "dW_transposed", "wrong_axis", "broadcast_column_vs_flat"),
    *("wrong_layer", "wrong_layer_weights", "wrong_layer_delta", "sigma_prime_wrong_layer", "sigma_prime_misplaced"),
    *("dW_wrong_activation", "forward_wrong_input", "forward_bias_misplaced", "wrong_operand", "weights_missing"),
    *(
        "elementwise_instead_of_matmul",
        "matmul_instead_of_elementwise",
        "inner_instead_of_outer",
        "loop_direction",
        "layer_skipped",
        "transpose_imitated",
    ),
}

"""Exercises that ask for one of the lecture's equations, or for the two of the forward pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from .. import draw, lessons
from ..cases import crashed, with_crash
from ..lessons import Lesson
from ..locating import crashes, layout
from ..locating.attempt import Attempt
from ..locating.backward import without_consequences
from ..locating.forward import Forward, recover
from ..locating.problem import Pass, problem_of
from ..naming import equations
from ..naming.blame import Evidence, blame, judge
from ..naming.rewrites import Equation
from ..naming.search import Observation
from ..naming.terms import Scene
from ..numerical import close, numbers, vector
from ..report import INTERFACE, Verdict, named
from ..running.student import Call, Case, Student
from .backprop import NETWORKS, NEURONS, with_integers
from .by_cases import ByCases


@dataclass(frozen=True)
class OneEquation(ByCases):
    """The answer is given the right-hand side's operands. `symbols(case)` says which symbol each one is."""

    _: KW_ONLY
    step: str
    equation: Equation
    cases: Callable[[np.random.Generator], Iterable[Case]]
    symbols: Callable[..., dict[str, Any]]

    def own_steps(self) -> Sequence[str]:
        return [self.step]

    def draw_cases(self, rng: np.random.Generator) -> Iterable[Case]:
        return self.cases(rng)

    def expected(self, case: Case) -> Any:
        return Scene(self.symbols(**case)).value(self.equation.term)

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        observations = []
        for call in calls:
            scene = Scene(self.symbols(**call.case))
            right = scene.value(self.equation.term)
            got = vector(call.result) if right.ndim == 1 else numbers(call.result)
            counts = {"outputs": len(right), "entries": right.size, "width before": right.shape[-1]}
            counts |= {"width after": len(call.case["delta_next"])} if "delta_next" in call.case else {}
            if self.step != "output_delta":
                counts["width"] = counts.pop("outputs")
            observations.append(Observation(call.case, scene, got, right, counts))
        return judge(Evidence(self.step, self.equation, observations))


@dataclass(frozen=True)
class NeuronValue(ByCases):
    """The neuron's ŷ (step `forward`) or its δ (step `output_delta`), from w, b and the sample."""

    _: KW_ONLY
    step: str

    def own_steps(self) -> Sequence[str]:
        return [self.step]

    def section(self, step: str) -> Lesson | None:
        return lessons.NEURON[step]

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        unused = ("y", "sigma_prime") if self.step == "forward" else ()
        for p, name in NEURONS:
            yield {key: value for key, value in draw.neuron(rng, p, name).items() if key not in unused}

    def expected(self, case: Case) -> Any:
        problem = problem_of(case)
        return problem.true_pass.a[1] if self.step == "forward" else problem.true_deltas[0][1]

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        if all(close(vector(call.result), self.expected(call.case)) for call in calls):
            return Verdict()
        attempts = [Attempt(problem_of(call.case), call, {}, {}) for call in calls]
        best = min(recover(attempts), key=lambda forward: self._given(attempts, forward, pairs=False).doubt)
        return self._given(attempts, best, pairs=True)

    def _given(self, attempts: Sequence[Attempt], forward: Forward, pairs: bool) -> Verdict:
        equation = equations.ACTIVATION if self.step == "forward" else equations.output_delta("squared")
        observations = []
        for attempt, own in zip(attempts, forward.passes):
            problem, scene = attempt.problem, attempt.problem.scene(1, own)
            right = own.a[1] if self.step == "forward" else scene.value(equation.term)
            observations.append(Observation(problem.case, scene, vector(attempt.call.result), right, problem.counts(1)))
        evidence = Evidence(self.step, equation, observations)
        faults = without_consequences(forward, [evidence.explained(pairs)] if evidence.wrong else [])
        earlier = [replace(finding, step=self.step, lesson=lessons.NEURON_LOSS) for finding in forward.findings]
        return Verdict([*earlier, *blame([fault for fault in faults if forward.sure or fault.firm]).findings])


@dataclass(frozen=True)
class ForwardPass(ByCases):
    """f(weights, biases, x, sigma) → zs, activations."""

    differentiates: ClassVar[bool] = False
    follows_through: ClassVar[bool] = True

    def own_steps(self) -> Sequence[str]:
        return ["pre_activation", "activation"]

    def section(self, step: str) -> Lesson | None:
        return lessons.NETWORK[step]

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for case in (*(draw.network(rng, *plan) for plan in NETWORKS), with_integers(rng, (3, 4, 2), "tanh")):
            yield {name: case[name] for name in ("weights", "biases", "x", "sigma")}

    def expected(self, case: Case) -> Any:
        return [list(values.values()) for values in problem_of(case).true_pass]

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        problems = [problem_of(call.case) for call in calls]
        shapes = [([b.shape for b in p.b.values()], [p.x.shape, *(b.shape for b in p.b.values())]) for p in problems]
        lists, findings, _ = layout.read([call.result for call in calls], shapes, "two lists, `zs, activations`")
        if None in lists:
            return Verdict(findings, frozenset(self.own_steps()), void=True)
        seen_z, seen_a, has_input = [], [], True
        for problem, pair in zip(problems, lists):
            assert pair
            zs, activations = pair[0], {l - 1: a for l, a in pair[1].items()}
            has_input &= close(activations[0], problem.x)
            own = Pass({}, {0: problem.x})
            for l, bias in problem.b.items():
                for values, given, seen, equation in (
                    (own.z, zs, seen_z, equations.PRE_ACTIVATION),
                    (own.a, activations, seen_a, equations.ACTIVATION),
                ):
                    scene = problem.scene(l, own)
                    got, right = given[l], scene.value(equation.term)
                    seen.append(Observation(problem.case, scene, got, right, problem.counts(l)))
                    values[l] = got if got is not None and got.shape == bias.shape else right
                    if got is not None and got.shape != bias.shape and values is own.z:
                        break
                else:
                    continue
                break
        verdict = judge(
            Evidence("pre_activation", equations.PRE_ACTIVATION, seen_z),
            Evidence("activation", equations.ACTIVATION, seen_a),
        )
        verdict = self._simplified(student, calls[0], verdict, seen_a)
        missing = [] if has_input else [named(INTERFACE, "input_left_out")]
        return replace(verdict, findings=[*verdict.findings, *findings, *missing])

    def _simplified(self, student: Student, call: Call, verdict: Verdict, seen_a: list[Observation]) -> Verdict:
        """One finding for a mistake that shows in both equations, and the better name for one at the output alone."""
        names = [finding.mistake for finding in verdict.findings]
        if None in names and (broadcast := crashes.misuse(student, problem_of(call.case))):
            return Verdict([replace(broadcast, step="pre_activation")], frozenset(self.own_steps()))
        if names == ["z_overwritten", "forward_activation_missing"]:
            return Verdict(verdict.findings[:1], repeated=frozenset({"activation"}))
        if names == ["forward_bias_missing", "forward_bias_misplaced"]:
            return Verdict(verdict.findings[1:], repeated=frozenset({"pre_activation"}))
        if names == ["forward_activation_missing"] and verdict.findings[0].step == "activation":
            if all(seen.scene.l == seen.scene.L for seen in seen_a if seen.wrong):
                where, layer = verdict.findings[0].message.partition(". ")[0] + ".", verdict.findings[0].layer
                return Verdict([named("activation", "output_activation_missing", where, layer)])
        return verdict

    def explain_crash(self, student: Student, calls: Sequence[Call], call: Call, verdict: Verdict) -> Verdict:
        problems = [problem_of(call.case | {"sigma_prime": np.ones_like}) for call in calls]  # type: ignore[operator]
        if name := crashes.corner(problems, [bool(call.crash) for call in calls]):
            return replace(verdict, findings=[*verdict.findings, crashed(INTERFACE, call, name)])
        crash = crashes.locate(student, call, problems[calls.index(call)])
        crash = replace(crash, step="pre_activation" if crash.step == "forward" else INTERFACE)
        return Verdict(with_crash(verdict.findings, crash, call), frozenset(self.own_steps()))

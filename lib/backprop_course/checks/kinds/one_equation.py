"""Exercises that ask for one of the lecture's equations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from .. import draw, lessons
from ..lessons import Lesson
from ..locating.attempt import Attempt
from ..locating.backward import without_consequences
from ..locating.forward import Forward, recover
from ..locating.problem import problem_of
from ..naming import equations
from ..naming.blame import Evidence, blame, judge
from ..naming.rewrites import Equation
from ..naming.search import Observation
from ..naming.terms import Scene
from ..numerical import close, numbers, vector
from ..report import Verdict
from ..running.student import Call, Case, Student
from .backprop import NEURONS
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

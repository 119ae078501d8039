"""Exercises that ask for a function of z alone: an activation, or the derivative of one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ...arguments import Array
from .. import draw
from ..cases import crashed
from ..exercise import FINITE_DIFFERENCES, by_name
from ..naming.blame import Evidence, blame
from ..naming.rewrites import Equation, known
from ..naming.search import Observation
from ..naming.terms import Scene, symbol
from ..numerical import flat, numbers
from ..report import Finding, Verdict, named
from ..running import probes
from ..running.student import Call, Case, Refusal, Student
from .by_cases import ByCases

_H = 1e-6
_RIGHT, _FUNCTION, _AT_A = (symbol(letter, 0) for letter in ("right", "function", "at a"))
_DERIVATIVE = Equation(
    _RIGHT,
    known("sigma_instead_of_sigma_prime", _RIGHT, _FUNCTION) + known("sigma_prime_of_a", _RIGHT, _AT_A),
    rules=False,
    otherwise="derivative_misderived",
)


@dataclass(frozen=True)
class Elementwise(ByCases):
    """f(z) should be `of(z)`. A wrong answer is named by the rewrites of `formula`, which says the same as a Term."""

    _: KW_ONLY
    of: Callable[[Array], Any]
    formula: Equation | None = None
    kinks: Sequence[float] = ()

    differentiates: ClassVar[bool] = False

    def own_steps(self) -> Sequence[str]:
        return ["value"]

    def allowed(self) -> set[str]:
        """The library's activations may serve in a new one, but not where they are the very answer."""
        return set(self.may_call) if self.formula else super().allowed()

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        wide = np.array([-12.0, -6.5, -3.5, -0.04, -0.004, 0.004, 0.04, 3.5, 6.5, 12.0]) * rng.uniform(0.9, 1.1, 10)
        for z in (1.9 * draw.signed(rng, 7), 1.9 * draw.signed(rng, 6).reshape(2, 3), wide, np.array([-2, -1, 1, 3])):
            near_kink = np.abs(z[..., None] - np.array(self.kinks)).min(axis=-1, initial=1) < 1e-3
            yield {"z": z + 0.01 * near_kink if near_kink.any() else z}

    def expected(self, case: Case) -> Array:
        return np.asarray(self.of(case["z"]), dtype=float)

    def symbols(self, z: Array) -> dict[str, Any]:
        return {"z": z}

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        (step,), observations = self.own_steps(), []
        for call in calls:
            z, got, right = call.case["z"], numbers(call.result), self.expected(call.case)
            if got is not None and not got.ndim and np.ptp(right) < 1e-6:  # a constant broadcasts to any shape
                got = np.full(z.shape, got)
            slips = {slip.name: by_name(slip.gives, {"z": z, "right": right}) for slip in self.slips if slip.gives}
            scene = Scene({"right": right, **slips, **self.symbols(z)})
            observations.append(Observation(call.case, scene, got, right))
        equation = self.formula or _DERIVATIVE
        if self.slips:
            declared = [r for slip in self.slips for r in known(slip.name, equation.term, symbol(slip.name, 0))]
            equation = replace(equation, named=[*declared, *equation.named])
        evidence = Evidence(step, equation, observations)
        if not evidence.wrong:
            return Verdict(list(self.closer_look(student)))
        findings = blame([evidence.explained()]).findings
        return Verdict([self._described(findings[0], observations, equation), *findings[1:]])

    def _described(self, finding: Finding, observations: Sequence[Observation], equation: Equation) -> Finding:
        """In place of the case's shape, which says nothing here, give a z at which the answer is wrong."""
        if any(seen.got is None or seen.got.shape != seen.right.shape for seen in observations):
            return finding
        z = flat([seen.case["z"] for seen in observations])
        got, right = flat([seen.got for seen in observations]), flat([seen.right for seen in observations])
        wrong = ~(np.abs(got - right) <= 1e-5 * (1 + np.abs(right)))
        side = " It is right for positive z." * (not wrong[z > 0].any()) + " It is right for negative z." * (
            not wrong[z < 0].any()
        )
        seen = f"At z = {z[wrong.argmax()]:.3g} you return {got[wrong.argmax()]:.3g}, which is wrong.{side}"
        varies = np.isfinite(got).all() and np.ptp(got) > 0
        return named(finding.step, finding.mistake or (equation.otherwise if varies else None), seen)

    def closer_look(self, student: Student) -> Iterator[Finding]:
        """What remains to be tried on an answer whose values are right."""
        for kink in self.kinks:
            call = student.run({"z": np.array([kink, kink], dtype=float)})
            got, (low, high) = numbers(call.result), self.bounds(kink)
            if call.crash:
                yield crashed(self.own_steps()[0], call)
            elif got is None or not ((low - 1e-4 <= got) & (got <= high + 1e-4)).all():
                mistake = "kink_value" if high - low > 1e-3 else None
                yield named(self.own_steps()[0], mistake, f"It is right everywhere but at z = {kink:g}.")

    def bounds(self, kink: float) -> Sequence[float]:
        return sorted(self.expected({"z": kink + np.array([-10 * _H, 10 * _H])}))

    def explain_crash(self, student: Student, calls: Sequence[Call], call: Call, verdict: Verdict) -> Verdict:
        if all(other.crash for other in calls) and not student.run({"z": 0.7}).crash:
            return Verdict([crashed(self.own_steps()[0], call, "scalar_only")])
        return super().explain_crash(student, calls, call, verdict)


@dataclass(frozen=True)
class Derivative(Elementwise):
    """f(z) should be the derivative of `of`. At the `kinks`, any slope between those on the two sides passes."""

    differentiates: ClassVar[bool] = True

    def own_steps(self) -> Sequence[str]:
        return ["derivative"]

    def closer_look(self, student: Student) -> Iterator[Finding]:
        if probes.is_noisy(student):
            raise Refusal(FINITE_DIFFERENCES)
        return super().closer_look(student)

    def expected(self, case: Case) -> Array:
        z = case["z"]
        return np.asarray((self.of(z + _H) - self.of(z - _H)) / (2 * _H))

    def symbols(self, z: Array) -> dict[str, Any]:
        return {"z": z, "function": self.of(z), "at a": self.expected({"z": self.of(z)})}

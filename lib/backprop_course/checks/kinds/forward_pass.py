"""The exercise that asks for the forward pass, with every z and a returned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from .. import draw, lessons
from ..cases import crashed, with_crash
from ..lessons import Lesson
from ..locating import crashes, layout
from ..locating.layout import Arrays
from ..locating.problem import Pass, Problem, problem_of
from ..naming import equations
from ..naming.blame import Evidence, Fault, blame
from ..naming.rewrites import Change
from ..naming.search import Observation
from ..numerical import close
from ..report import INTERFACE, Verdict, named
from ..running.student import Call, Case, Student
from .backprop import NETWORKS, with_integers
from .by_cases import ByCases

_EQUATIONS = {"pre_activation": equations.PRE_ACTIVATION, "activation": equations.ACTIVATION}
# One mistake can show in both equations. It is blamed on the step given here.
_IN_BOTH = {
    ("z_overwritten", "forward_activation_missing"): "pre_activation",
    ("forward_bias_missing", "forward_bias_misplaced"): "activation",
}


@dataclass(frozen=True)
class ForwardPass(ByCases):
    """f(weights, biases, x, sigma) → zs, activations."""

    differentiates: ClassVar[bool] = False
    follows_through: ClassVar[bool] = True

    def own_steps(self) -> Sequence[str]:
        return list(_EQUATIONS)

    def section(self, step: str) -> Lesson | None:
        return lessons.NETWORK[step]

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for sizes, name in NETWORKS:
            yield _arguments(draw.network(rng, sizes, name))
        yield _arguments(with_integers(rng, (3, 4, 2), "tanh"))

    def expected(self, case: Case) -> Any:
        return [list(values.values()) for values in problem_of(case).true_pass]

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        problems = [problem_of(call.case) for call in calls]
        shapes = [([b.shape for b in p.b.values()], [p.x.shape, *(b.shape for b in p.b.values())]) for p in problems]
        lists, findings, _ = layout.read([call.result for call in calls], shapes, "two lists, `zs, activations`")
        if None in lists:
            return Verdict(findings, frozenset(_EQUATIONS), void=True)
        passes = [(zs, {l - 1: a for l, a in activations.items()}) for zs, activations in filter(None, lists)]
        if not all(close(activations[0], problem.x) for problem, (_, activations) in zip(problems, passes)):
            findings = [*findings, named(INTERFACE, "input_left_out")]
        seen = [pair for problem, returned in zip(problems, passes) for pair in _walk(problem, *returned)]
        evidence = [Evidence(step, eq, [one for s, one in seen if s == step]) for step, eq in _EQUATIONS.items()]
        faults = [_at_output(step.explained()) for step in evidence if step.wrong]
        if any(not fault.changes for fault in faults) and (misused := crashes.misuse(student, _sloped(calls[0]))):
            return Verdict([replace(misused, step="pre_activation")], frozenset(_EQUATIONS))
        verdict = blame(faults)
        if step := _IN_BOTH.get(tuple(finding.mistake for finding in verdict.findings)):  # type: ignore[arg-type]
            verdict = Verdict([f for f in verdict.findings if f.step == step], repeated=frozenset(_EQUATIONS))
        return replace(verdict, findings=[*verdict.findings, *findings])

    def explain_crash(self, student: Student, calls: Sequence[Call], call: Call, verdict: Verdict) -> Verdict:
        if name := crashes.corner([_sloped(other) for other in calls], [bool(other.crash) for other in calls]):
            return replace(verdict, findings=[*verdict.findings, crashed(INTERFACE, call, name)])
        crash = crashes.locate(student, call, _sloped(call))
        crash = replace(crash, step="pre_activation" if crash.step == "forward" else INTERFACE)
        return Verdict(with_crash(verdict.findings, crash, call), frozenset(_EQUATIONS))


def _arguments(case: Case) -> Case:
    return {name: case[name] for name in ("weights", "biases", "x", "sigma")}


def _sloped(call: Call) -> Problem:
    """The problem with some σ′, since a crash is located among the values of both passes."""
    return problem_of({**call.case, "sigma_prime": np.ones_like})


def _walk(problem: Problem, zs: Arrays, activations: Arrays) -> Iterator[tuple[str, Observation]]:
    """Each z from the student's own a before it and each a from their own z, until a shape goes wrong."""
    own = Pass({}, {0: problem.x})
    for l, bias in problem.b.items():
        for (step, equation), returned, kept in zip(_EQUATIONS.items(), (zs, activations), own):
            scene, got = problem.scene(l, own), returned[l]
            right = scene.value(equation.term)
            yield step, Observation(problem.case, scene, got, right, problem.counts(l))
            if got is not None and got.shape != bias.shape:
                return
            kept[l] = right if got is None else got


def _at_output(fault: Fault) -> Fault:
    """σ left out of the last layer alone has a name of its own."""
    last_only = all(seen.scene.l == seen.scene.L for seen in fault.evidence.observations if seen.wrong)
    if last_only and fault.evidence.step == "activation" and fault.changes == (Change("forward_activation_missing"),):
        return replace(fault, changes=(Change("output_activation_missing"),))
    return fault

"""Exercises that ask for one step of SGD, for a neuron or for a network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ...arguments import Array
from .. import draw, lessons
from ..cases import crashed, with_crash
from ..lessons import Lesson
from ..locating import backward, crashes, layout
from ..locating.attempt import Attempt
from ..locating.problem import Problem, numbered, problem_of
from ..naming import equations
from ..naming.blame import Evidence, Fault, blame
from ..naming.rewrites import Change
from ..naming.search import Observation
from ..numerical import norm
from ..report import INTERFACE, Verdict
from ..running.student import Call, Case, Student
from .backprop import NETWORKS, NEURONS
from .by_cases import ByCases

STEPS = ("weight_update", "bias_update")
_ROUNDING = 1e-6  # of a parameter's norm: what float32 loses when a small step is added to it


@dataclass(frozen=True)
class Step(ByCases):
    """f(parameters, sample, sigma, sigma_prime, tau) → the new parameters."""

    _: KW_ONLY
    neuron: bool = False

    follows_through: ClassVar[bool] = True

    def own_steps(self) -> Sequence[str]:
        return STEPS

    def section(self, step: str) -> Lesson | None:
        return (lessons.NEURON if self.neuron else lessons.NETWORK)[step]

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        if self.neuron:
            cases = [draw.neuron(rng, *plan) for plan in NEURONS]
        else:
            cases = [draw.network(rng, sizes, name) for sizes, name in NETWORKS if len(sizes) < 6]
        for case, tau in zip(cases, rng.permutation(np.linspace(0.21, 0.73, len(cases)))):
            yield case | {"tau": float(tau)}

    def expected(self, case: Case) -> Any:
        return problem_of(case).stepped(case["tau"])

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        problems = [problem_of(call.case) for call in calls]
        wanted = "the new `w, b`" if self.neuron else "two lists, the new `weights, biases`"
        lists, findings, _ = layout.read_parameters([call.result for call in calls], problems, wanted)
        moved = [Attempt(problem, call, *pair) for problem, call, pair in zip(problems, calls, lists) if pair]
        if not moved:
            return Verdict(findings, frozenset(STEPS), void=True)
        verdict = judge_steps(moved)
        return replace(verdict, findings=[*verdict.findings, *findings])

    def explain_crash(self, student: Student, calls: Sequence[Call], call: Call, verdict: Verdict) -> Verdict:
        crash = crashes.locate(student, call, problem_of(call.case))
        shared = any(finding.mistake == crash.mistake for finding in verdict.findings)
        step = STEPS[0] if shared or crash.mistake else INTERFACE
        return Verdict(with_crash(verdict.findings, crashed(step, call, crash.mistake), call), frozenset(STEPS))


def judge_steps(moved: Sequence[Attempt]) -> Verdict:
    """Here each attempt holds new parameters in place of gradients."""
    evidence = [Evidence(step, equations.UPDATE, list(_moves(moved, part))) for part, step in enumerate(STEPS)]
    faults = [_some_layers(step.explained(pairs=False)) for step in evidence if step.wrong]
    if all(fault.firm for fault in faults):
        verdict = blame(faults)
        idle = all(fault.changes and fault.changes[0].mistake in _NO_STEP for fault in faults)
        return replace(verdict, void=idle and len(faults) == len(STEPS))
    inner = backward.follow([_as_gradients(attempt) for attempt in moved])
    if inner.void or not all(f.mistake or f.step in backward.STEPS[:3] for f in inner.findings):
        return blame(faults)
    findings = [
        replace(
            finding,
            step=STEPS[finding.step == "bias_gradient"],
            message=f"Your step follows a wrong gradient. {finding.message}",
            lesson=None if finding.mistake == "updates_during_backward" else _section(moved[0].problem, finding.step),
        )
        for finding in inner.findings
    ]
    return Verdict(findings, repeated=frozenset(fault.evidence.step for fault in faults))


_NO_STEP = ("not_updated", "returns_gradient", "update_replaces", "wrong_operand")


def _section(problem: Problem, step: str) -> Lesson | None:
    return (lessons.NETWORK if "weights" in problem.case else lessons.NEURON).get(step)


def _moves(moved: Sequence[Attempt], part: int) -> Iterator[Observation]:
    """How far each W (part 0) or each b (part 1) has moved."""
    for attempt in moved:
        problem, tau = attempt.problem, attempt.problem.case["tau"]
        others = numbered(problem.stepped(tau)[1 - part])
        late = replace(problem, W=others) if part else replace(problem, b=others)
        G, G_late = (numbered(p.truth[part]) for p in (problem, late))
        old, new = ((problem.W, attempt.grad_W), (problem.b, attempt.grad_b))[part]
        for l in problem.backwards:
            scene = problem.scene(l, problem.true_pass, G=G, G_late=G_late, θ=old, τ=tau)
            got = _change(old[l], new[l])
            yield Observation(problem.case, scene, got, -tau * G[l], problem.counts(l), _ROUNDING * norm(old[l]))


def _some_layers(fault: Fault) -> Fault:
    if fault.changes == (Change("not_updated"),) and not all(seen.wrong for seen in fault.evidence.observations):
        return Fault(fault.evidence, (Change("layer_skipped", "That layer does not move."),))
    return fault


def _as_gradients(attempt: Attempt) -> Attempt:
    """The gradients that a right update would have needed to make this step."""
    problem, tau = attempt.problem, attempt.problem.case["tau"]
    grad_W = {l: _change(W, attempt.grad_W[l], -1 / tau) for l, W in problem.W.items()}
    grad_b = {l: _change(b, attempt.grad_b[l], -1 / tau) for l, b in problem.b.items()}
    return Attempt(problem, attempt.call, grad_W, grad_b)


def _change(old: Array, new: Array | None, times: float = 1.0) -> Array | None:
    """times · (new − old). Something of another shape is left as it is."""
    return times * (new - old) if new is not None and new.shape == old.shape else new

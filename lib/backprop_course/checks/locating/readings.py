"""Reading a student's δ, which is not returned, and testing each equation on it.

δ can be read twice: the bias gradient should be δ, and the weight gradient should be δ times the student's own a.
Under each reading, and under the supposition that δ is right, every equation is tested on their own earlier values.
The reading that needs the fewest mistakes is believed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arguments import Array
from ..naming import equations
from ..naming.blame import Evidence, Fault
from ..naming.rewrites import Equation
from ..naming.search import Observation
from ..numerical import factor
from .attempt import Attempt
from .problem import Pass, Problem

Reader = Callable[[Attempt, Pass, int], Array | None]
Unreadable = Collection[tuple[Attempt, int]]  # the layers of a `layers.Gaps`


class Reading(NamedTuple):
    output_delta: Evidence
    hidden_delta: Evidence
    weight_gradient: Evidence
    bias_gradient: Evidence


def most_economical(
    attempts: Sequence[Attempt], passes: Sequence[Pass], gaps: Unreadable, pairs: bool
) -> tuple[Reading, list[Fault]]:
    """The reading with the fewest wrong equations, unless another's are all recognised as no more mistakes."""
    readings = [_read(attempts, passes, _from_bias, gaps)]
    if readings[0].weight_gradient.wrong or readings[0].bias_gradient.wrong:
        readings.append(_read(attempts, passes, _from_weights, gaps))
    readings.append(_read(attempts, passes, lambda *_: None, gaps))
    readings.sort(key=lambda reading: (_wrong_steps(reading), -len(reading.output_delta.observations)))
    fewest, tried = _wrong_steps(readings[0]), []
    for reading in readings:
        if _wrong_steps(reading) > fewest + 1:
            break
        faults = [step.explained(pairs=False) for step in reading if step.wrong]
        if all(fault.firm for fault in faults) and len({fault.changes for fault in faults}) <= fewest:
            return reading, faults
        if _wrong_steps(reading) == fewest:
            tried.append((reading, faults))
    reading, faults = min(tried, key=lambda pair: sum(not fault.firm for fault in pair[1]))
    return reading, [fault if fault.firm or not pairs else fault.evidence.explained() for fault in faults]


def output_delta_alone(deltas: Sequence[tuple[Problem, Array | None]]) -> Evidence:
    """The evidence on δ^(L) where it is known directly, and the forward pass is right."""
    observations = [
        Observation(p.case, p.scene(p.L, p.true_pass, g=p.loss_slope(p.true_pass)), got, p.true_deltas[0][p.L])
        for p, got in deltas
    ]
    return Evidence("output_delta", _equations(deltas[0][0])[0], observations)


def _wrong_steps(reading: Reading) -> int:
    return sum(step.wrong for step in reading)


def _from_bias(attempt: Attempt, own: Pass, l: int) -> Array | None:
    grad, problem = attempt.grad_b[l], attempt.problem
    if grad is None or grad.shape != problem.b[l].shape:
        return None
    return grad - problem.penalty_b[l] if problem.penalty_b else grad


def _from_weights(attempt: Attempt, own: Pass, l: int) -> Array | None:
    grad, problem, a = attempt.grad_W[l], attempt.problem, own.a[l - 1]
    if grad is None or grad.shape != problem.W[l].shape or not a.any():
        return None
    return np.asarray((grad - problem.penalty_W[l] if problem.penalty_W else grad) @ a / (a @ a))


def _read(attempts: Sequence[Attempt], passes: Sequence[Pass], reader: Reader, gaps: Unreadable) -> Reading:
    seen: dict[str, list[Observation]] = {step: [] for step in Reading._fields}
    for attempt, own in zip(attempts, passes):
        unreadable = attempt.problem.frozen | {l for other, l in gaps if other is attempt}
        for step, observation in _walk_back(attempt, own, reader, unreadable):
            seen[step].append(observation)
    return Reading(*map(Evidence, seen, _equations(attempts[0].problem), seen.values()))


def _walk_back(
    attempt: Attempt, own: Pass, reader: Reader, unreadable: Collection[int]
) -> Iterator[tuple[str, Observation]]:
    problem, L = attempt.problem, attempt.problem.L
    g = problem.loss_slope(own)
    e, r = {L: g}, {L: g}
    delta, dW, pull = (dict[int, Array]() for _ in range(3))
    rivals = {name: problem.through_output(loss, own.z[L]) for name, loss in problem.rivals.items()}
    symbols = {"δ": delta, "e": e, "r": r, "∇W": dW, "g": g, **rivals}
    penalties = {"hidden_delta": pull, "weight_gradient": problem.penalty_W, "bias_gradient": problem.penalty_b}
    for l in problem.backwards:
        if l < L:
            pull[l] = problem.activity_slope(own.a[l])
            e[l], r[l] = problem.W[l + 1].T @ delta[l + 1] + pull[l], problem.W[l + 1].T @ r[l + 1]
        due = g if l == L and problem.of_z else e[l] * problem.slope[l](own.z[l])
        theirs = None if l in unreadable else reader(attempt, own, l)
        if l == L and theirs is not None:  # a lost 2 or sign is lost from their ∂ℓ/∂a too
            e[L] = r[L] = g * (factor(theirs, due) or 1.0)
        delta[l] = due if theirs is None else theirs
        dW[l] = delta[l][:, None] * own.a[l - 1]
        tests: dict[str, tuple[Array | None, Array]] = {}
        # Before a layer whose δ cannot be read, a wrong δ may be that layer's fault.
        if theirs is not None and l + 1 not in unreadable:
            tests["hidden_delta" if l < L else "output_delta"] = theirs, due
        if l not in unreadable:
            grad_W, grad_b = problem.gradients(l, delta[l], own)
            tests |= {"weight_gradient": (attempt.grad_W[l], grad_W), "bias_gradient": (attempt.grad_b[l], grad_b)}
        for step, (got, right) in tests.items():
            scene = problem.scene(l, own, p=penalties.get(step) or {}, **symbols)
            yield step, Observation(problem.case, scene, got, right, problem.counts(l))


def _equations(problem: Problem) -> list[Equation]:
    loss = "squared" if problem.loss is None else "of z" if problem.of_z else "of a"
    return [
        equations.output_delta(loss, tuple(problem.rivals)),
        equations.hidden_delta(problem.activity is not None),
        equations.weight_gradient(problem.penalty_W is not None),
        equations.bias_gradient(any(slope.any() for slope in (problem.penalty_b or {}).values())),
    ]

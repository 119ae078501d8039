"""Following a student's backward pass.

Their δ is not returned, but it can be read twice: their bias gradient should be δ, and their weight gradient should be
δ times their own a. Under each reading, and under the supposition that δ is right, every equation is tested on their
own earlier values. The reading that needs the fewest mistakes is believed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...arguments import Array
from ...propagation import Layers
from ..exercise import describe
from ..naming import equations
from ..naming.blame import Evidence, Fault, blame
from ..naming.rewrites import Change, Equation
from ..naming.search import Observation
from ..numerical import close
from ..report import Finding, Verdict, named
from .forward import Attempt, Forward, recover
from .problem import Pass, Problem
from .unfilled import unfilled

STEPS = ("forward", "output_delta", "hidden_delta", "weight_gradient", "bias_gradient")
_DELTAS = STEPS[1:3]
Reading = Callable[[Attempt, Pass, int], "Array | None"]

# What a mistake in the forward pass leads a student to do on the way back, rightly for the network that they built.
_FOLLOWS_FROM = {
    "output_activation_missing": {"output_sigma_prime_missing"},
    "output_activation_replaced": {"output_sigma_prime_missing", "hardcoded_activation_derivative"},
    "hardcoded_activation": {"hardcoded_activation_derivative"},
    "forward_activation_missing": {"output_sigma_prime_missing", "hidden_sigma_prime_missing", "dW_uses_z"},
    "forward_bias_missing": {"bias_gradient_missing"},
    "forward_bias_subtracted": {"sign_flipped in bias_gradient"},
    "activation_on_input": {"activation_applied_twice"},
    "forward_wrong_input": {"dW_wrong_activation"},
    "forward_transposed": {"missing_transpose", "dW_transposed"},
    "wrong_layer_activation": {"wrong_layer_activation"},
}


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


def _unread(attempt: Attempt, own: Pass, l: int) -> None:
    return None


def follow(attempts: Sequence[Attempt]) -> Verdict:
    """The verdict on gradients of which some are wrong."""
    forward = recover(attempts)
    gaps = unfilled(attempts)
    readings = [_evidence(attempts, forward, reading, gaps.layers) for reading in (_from_bias, _from_weights, _unread)]
    evidence, faults = _most_economical(readings)
    forward, faults = _consequences_removed(forward, faults)
    verdict = blame(faults)
    unsure = {step.step for step in evidence if not step.telling and step.observations} | set(gaps.unsure)
    if not forward.sure:  # then only what is recognised can be trusted
        unsure |= {fault.evidence.step for fault in faults if fault.changes is None}
        verdict = blame([fault for fault in faults if fault.changes])
    findings = [*forward.findings, *gaps.findings, *verdict.findings]
    if not findings:
        findings = [_unlocated(attempts)]
    if _is_nonsense(evidence, faults, unsure):
        return Verdict(findings, frozenset(STEPS[1:]), void=True)
    return Verdict(findings, frozenset(unsure), verdict.repeated)


def _evidence(
    attempts: Sequence[Attempt], forward: Forward, read: Reading, gaps: set[tuple[Attempt, int]]
) -> list[Evidence]:
    seen: dict[str, list[Observation]] = {step: [] for step in STEPS[1:]}
    for attempt, own in zip(attempts, forward.passes):
        problem, L = attempt.problem, attempt.problem.L
        g = problem.loss_slope(own)
        delta: Layers = {}
        e, r, dW = {L: g}, {L: g}, {}
        rivals = {name: problem.through_output(loss, own.z[L]) for name, loss in problem.rivals.items()}
        values = {"δ": delta, "e": e, "r": r, "∇W": dW, "g": g, **rivals}
        for l in problem.backwards:
            pull = problem.activity_slope(own.a[l]) if l < L else None
            if pull is not None:
                e[l], r[l] = problem.W[l + 1].T @ delta[l + 1] + pull, problem.W[l + 1].T @ r[l + 1]
            due = g if l == L and problem.of_z else e[l] * problem.slope[l](own.z[l])
            hidden = l in problem.frozen or (attempt, l) in gaps
            theirs = None if hidden else read(attempt, own, l)
            delta[l] = due if theirs is None else theirs
            dW[l] = delta[l][:, None] * own.a[l - 1]
            grad_W, grad_b = problem.gradients(l, delta[l], own)

            def observe(step: str, got: Array | None, right: Array, p: Array | None) -> None:
                scene = problem.scene(l, own, p=p, **values)  # noqa: B023 (called within the iteration)
                seen[step].append(Observation(problem.case, scene, got, right, problem.counts(l)))  # noqa: B023

            # Below a layer whose δ cannot be read, a wrong δ may be that layer's fault.
            if theirs is not None and (l == L or (l + 1 not in problem.frozen and (attempt, l + 1) not in gaps)):
                observe(_DELTAS[l < L], theirs, due, pull)
            if not hidden:
                observe("weight_gradient", attempt.grad_W[l], grad_W, problem.penalty_W and problem.penalty_W[l])
                observe("bias_gradient", attempt.grad_b[l], grad_b, problem.penalty_b and problem.penalty_b[l])
    return [Evidence(step, equation, seen[step]) for step, equation in zip(seen, _equations(attempts[0].problem))]


def _equations(problem: Problem) -> list[Equation]:
    loss = "squared" if problem.loss is None else "of z" if problem.of_z else "of a"
    return [
        equations.output_delta(loss, tuple(problem.rivals)),
        equations.hidden_delta(problem.activity is not None),
        equations.weight_gradient(problem.penalty_W is not None),
        equations.bias_gradient(problem.penalty_b is not None and any(p.any() for p in problem.penalty_b.values())),
    ]


def _most_economical(readings: list[list[Evidence]]) -> tuple[list[Evidence], list[Fault]]:
    """The reading with the fewest wrong equations, unless another's are all recognised as no more mistakes."""

    def count(reading: list[Evidence]) -> int:
        return sum(step.wrong for step in reading)

    by_bias, by_weights, unread = readings
    agree = not by_bias[2].wrong and not by_weights[3].wrong
    readings = sorted([by_bias, unread] if agree else readings, key=count)
    fewest = count(readings[0])
    tried = []
    for reading in readings:
        if count(reading) > fewest + 1:
            break
        faults = [step.explained(pairs=False) for step in reading if step.wrong]
        distinct = {fault.changes for fault in faults}
        if None not in distinct and len(distinct) <= fewest:
            return reading, faults
        if count(reading) == fewest:
            tried.append((reading, faults))
    reading, faults = min(tried, key=lambda pair: sum(fault.changes is None for fault in pair[1]))
    return reading, [fault if fault.changes else fault.evidence.explained() for fault in faults]


def _consequences_removed(forward: Forward, faults: list[Fault]) -> tuple[Forward, list[Fault]]:
    implied = {name for finding in forward.findings for name in _FOLLOWS_FROM.get(finding.mistake or "", ())}
    kept = []
    for fault in faults:
        step = fault.evidence.step
        if forward.output_is_bare and step == "output_delta" and fault.changes in (None, *_REPLACED):
            # Something other than σ stands at the output, so their δ^(L) starts from a ŷ that we cannot know.
            replaced = named("forward", "output_activation_replaced" if fault.changes else None, _where(forward))
            forward = forward._replace(
                findings=[*forward.findings[:-1], replace(replaced, layer=forward.findings[-1].layer)]
            )
            continue
        changes = tuple(c for c in fault.changes or () if not {c.mistake, f"{c.mistake} in {step}"} & implied)
        if changes or fault.changes is None:
            kept.append(Fault(fault.evidence, changes or None))
    return forward, kept


_REPLACED = [
    (Change("output_activation_replaced"),),
    (Change("output_sigma_prime_missing"), Change("output_activation_replaced")),
]


def _where(forward: Forward) -> str:
    return forward.findings[-1].message.partition(". ")[0] + ". Its z never reaches `sigma`."


def _is_nonsense(evidence: list[Evidence], faults: list[Fault], unsure: set[str]) -> bool:
    """Gradients that merely agree with each other earn nothing: some δ must be right, or wrong in a known small way."""
    output, hidden = evidence[:2]
    if "output_delta" in unsure and not output.wrong:
        return True
    if not hidden.observations:
        return output.wrong and not any(seen.got is not None and seen.got.any() for seen in output.observations)
    lost = {fault.evidence.step for fault in faults if not fault.changes or _gutted(fault.changes)}
    return set(_DELTAS) <= lost | unsure


def _gutted(changes: Sequence[Change]) -> bool:
    return any(change.mistake in ("upstream_gradient_dropped", "loss_derivative_missing") for change in changes)


def _unlocated(attempts: Sequence[Attempt]) -> Finding:
    """No equation is wrong where it can be tested. So the fault lies where it cannot: next to a frozen layer."""
    for attempt in attempts:
        problem = attempt.problem
        for l in problem.backwards:
            if not (
                close(attempt.grad_W[l], problem.truth[0][l - 1]) and close(attempt.grad_b[l], problem.truth[1][l - 1])
            ):
                where = f"The gradients first go wrong at layer {l} of {describe(problem.case)}."
                return (
                    named("frozen", "frozen_blocks_delta", where, l)
                    if problem.frozen
                    else Finding("hidden_delta" if l < problem.L else "output_delta", where, l)
                )
    raise AssertionError("only wrong gradients are followed")

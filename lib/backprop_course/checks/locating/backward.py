"""The verdict on wrong gradients: each mistake blamed once, and no marks for nonsense."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ..cases import describe
from ..naming.blame import Fault, blame
from ..naming.rewrites import Change
from ..numerical import close
from ..report import Finding, Verdict, named
from .attempt import Attempt
from .forward import Forward, recover
from .layers import Gaps, all_empty, gaps_in, misordered
from .readings import Reading, most_economical, output_delta_alone

STEPS = ("forward", *Reading._fields)

_NO_OUTPUT_SLOPE = {"output_sigma_prime_missing", "hardcoded_activation_derivative"}
# What a mistake in the forward pass leads a student to do on the way back, rightly for the network that they built.
_FOLLOWS_FROM = {
    "output_activation_missing": {"output_sigma_prime_missing"},
    "output_activation_replaced": {*_NO_OUTPUT_SLOPE, "missing_factor_2 in output_delta"},
    "hardcoded_activation": {"hardcoded_activation_derivative"},
    "forward_activation_missing": {"output_sigma_prime_missing", "hidden_sigma_prime_missing"},
    "forward_bias_subtracted": {"sign_flipped in bias_gradient"},
    "activation_on_input": {"activation_applied_twice"},
    "input_rescaled": {"constant_factor in weight_gradient"},
    "forward_wrong_input": {"dW_wrong_activation"},
    "forward_transposed": {"missing_transpose", "dW_transposed"},
    "wrong_layer_activation": {"wrong_layer_activation"},
}
_SHIFTED = (None, (Change("dW_wrong_activation"),))
_GIVEN_UP = {
    "weight_gradient_missing",
    "bias_gradient_missing",
    "bias_gradient_constant",
    "dW_missing_delta",
    "wrong_operand",
}
# These leave next to nothing of an equation.
_GUTTING = {"upstream_gradient_dropped", "loss_derivative_missing", "weights_missing", "term_missing", "wrong_operand"}


def follow(attempts: Sequence[Attempt]) -> Verdict:
    """Some of these attempts are wrong."""
    # nan spreads, and so does a wrong shape past a lone node. Both hide where they began, so other cases are preferred.
    clear = [a for a in attempts if a.finite and not (a.misshapen and a.problem.narrow and a.problem.L > 1)]
    if not all(attempt.right for attempt in clear):
        attempts = clear
    if finding := all_empty(attempts) or misordered(attempts):
        return Verdict([finding], frozenset(STEPS[1:]), void=True)
    if verdict := _delta_of_many(attempts):
        return verdict
    gaps, tried = gaps_in(attempts), []
    for forward in islice(recover(attempts), 6):
        if not forward.findings:
            return _given(attempts, forward, gaps, pairs=True)
        verdict = _given(attempts, forward, gaps, pairs=False)
        if forward.sure and len(verdict.findings) == len(forward.findings) + len(gaps.findings):
            return verdict
        tried.append((verdict.doubt, forward))
    return _given(attempts, min(tried, key=lambda pair: pair[0])[1], gaps, pairs=True)


def _delta_of_many(attempts: Sequence[Attempt]) -> Verdict | None:
    """A neuron whose δ has an entry for each input, and is then used rightly in both gradients."""
    many = [(a, a.grad_b[1]) for a in attempts if "w" in a.call.case and len(a.problem.x) > 1]
    if not many or not all(
        d is not None and d.shape == a.problem.x.shape and close(a.grad_W[1], [d * a.problem.x]) for a, d in many
    ):
        return None
    forward = next(recover(attempts))
    if forward.findings:
        return Verdict(forward.findings, repeated=frozenset(STEPS[1:]))
    evidence = output_delta_alone([(attempt.problem, delta) for attempt, delta in many])
    return replace(blame([evidence.explained()]), repeated=frozenset(STEPS[3:]))


def _given(attempts: Sequence[Attempt], forward: Forward, gaps: Gaps, pairs: bool) -> Verdict:
    """The verdict, supposing this forward pass."""
    reading, faults = most_economical(attempts, forward.passes, gaps.layers, pairs)
    at_fault = frozenset(fault.evidence.step for fault in faults)
    faults = without_consequences(forward, faults)
    unsure = {step.step for step in reading if step.observations and not step.telling}
    if gaps.findings and any(grad is None for attempt in attempts for grad in attempt.grad_b.values()):
        # A list of δs that is short is then paired with the wrong activations, which is no second mistake.
        shifted = [f for f in faults if f.evidence is reading.weight_gradient and f.changes in _SHIFTED]
        faults = [fault for fault in faults if fault not in shifted]
    elif any(fault.evidence is reading.hidden_delta and not fault.firm for fault in faults):
        # An equation that we cannot make out may be what gave the zeros.
        gaps = Gaps(set(), [finding for finding in gaps.findings if finding.mistake == "frozen_ignored"])
    if gaps.layers and not all(fault.firm for fault in faults if fault.evidence in reading[2:]):
        # The loop is at fault, and what it left in the lists is not to be read as equations.
        return Verdict([*forward.findings, *gaps.findings], frozenset(STEPS[1:]))
    # After a forward pass that we cannot make out, only a recognised mistake in δ is sure to be a second one.
    blamed = [fault for fault in faults if forward.sure or (fault.firm and fault.evidence in reading[:2])]
    unsure |= {fault.evidence.step for fault in faults if fault not in blamed}
    verdict = blame(blamed)
    findings = [*forward.findings, *gaps.findings, *verdict.findings] or [_unlocated(attempts)]
    if {finding.mistake for finding in findings} >= {"upstream_gradient_dropped", "loss_derivative_missing"}:
        # One line served every layer, so the mistake begins at the last.
        first = next(finding for finding in findings if finding.mistake == "loss_derivative_missing")
        where = f"δ goes wrong at every layer of {describe(attempts[0].call.case)}."
        others = [f for f in findings if f is not first and f.mistake != "upstream_gradient_dropped"]
        findings = [*others, named(first.step, "upstream_gradient_dropped", where, first.layer)]
    if _is_nonsense(reading, faults, unsure):
        return Verdict(findings, frozenset(STEPS[1:]), void=True)
    return Verdict(findings, frozenset(unsure), repeated=at_fault)


def without_consequences(forward: Forward, faults: list[Fault]) -> list[Fault]:
    implied = {name for finding in forward.findings for name in _FOLLOWS_FROM.get(finding.mistake or "", ())}
    implied |= {f"{finding.mistake} in weight_gradient" for finding in forward.findings}  # both use the same input
    kept = []
    for fault in faults:
        step = fault.evidence.step
        changes = tuple(c for c in fault.changes or () if not {c.mistake, f"{c.mistake} in {step}"} & implied)
        if changes or fault.changes is None:
            kept.append(replace(fault, changes=changes or None))
    return kept


def _is_nonsense(reading: Reading, faults: list[Fault], unsure: set[str]) -> bool:
    """Gradients that merely agree with each other earn nothing: some δ must be right, or wrong in a known small way."""
    output = reading.output_delta
    if output.observations and not any(seen.got is not None and seen.got.any() for seen in output.observations):
        return True
    lost = {f.evidence.step for f in faults if not f.changes or _GUTTING & {change.mistake for change in f.changes}}
    if not output.observations:  # δ was supposed right, and one of the gradients must bear that out
        lost |= {f.evidence.step for f in faults if any(change.mistake in _GIVEN_UP for change in f.changes or ())}
        return lost >= {"weight_gradient", "bias_gradient"}
    return lost | unsure >= {"output_delta", "hidden_delta"}


def _unlocated(attempts: Sequence[Attempt]) -> Finding:
    """No equation is wrong where it can be tested, so the fault lies where it cannot: next to a frozen layer."""
    attempt = next(attempt for attempt in attempts if not attempt.right)
    problem, (weights, biases) = attempt.problem, attempt.problem.truth
    l = max(
        l
        for l in problem.W
        if not (close(attempt.grad_W[l], weights[l - 1]) and close(attempt.grad_b[l], biases[l - 1]))
    )
    where = f"The gradients first go wrong at layer {l} of {describe(problem.case)}."
    if problem.frozen:
        return named("frozen", "frozen_blocks_delta", where, l)
    return Finding("hidden_delta" if l < problem.L else "output_delta", where, l)

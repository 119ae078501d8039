"""Speaking of a case, and of a crash on it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from . import draw
from .report import Finding, listed, named
from .running.student import Call, Case

# These give wrong shapes, so they crash where widths differ and run where they are equal.
_CAN_CRASH = {
    *("missing_transpose", "forward_transposed", "dW_transposed", "transpose_imitated", "wrong_axis"),
    *("wrong_layer", "wrong_layer_weights", "wrong_layer_delta", "sigma_prime_wrong_layer", "sigma_prime_misplaced"),
    *("dW_wrong_activation", "forward_wrong_input", "forward_bias_misplaced", "wrong_operand", "weights_missing"),
    *("elementwise_instead_of_matmul", "matmul_instead_of_elementwise", "inner_instead_of_outer"),
    *(
        "broadcast_column_vs_flat",
        "loop_direction",
        "layer_skipped",
        "propagates_error_not_delta",
        "one_array_for_all_layers",
    ),
}


def describe(case: Case) -> str:
    """The case in a few words, such as 'a 3-4-5-2 tanh network'."""
    name = draw.name_of(case.get("sigma", case.get("sigma_prime")))
    kind = f"{name} ".replace("relu", "ReLU") if name and name != draw.WAVY.name else ""
    aside = " with an unfamiliar σ" if name == draw.WAVY.name else ""
    weights = case.get("weights")
    if isinstance(weights, list) and all(np.ndim(W) == 2 for W in weights):
        sizes = "-".join(map(str, [weights[0].shape[1], *map(len, weights)]))
        return f"a {sizes} {kind}network{aside}"
    if np.ndim(case.get("w", 0)) == 1:
        return f"a {len(case['w'])}-input {kind}neuron{aside}"
    shapes = [f"`{key}` of shape {value.shape}" for key, value in case.items() if isinstance(value, np.ndarray)]
    return f"a case with {listed(shapes[:2])}" if shapes else "one of the cases"


def crashed(step: str, call: Call, mistake: str | None = None, layer: int | None = None) -> Finding:
    if call.crash and "unsupported operand" in call.crash.text and "'function'" in call.crash.text:
        mistake = "function_not_called"
    finding = named(step, mistake, f"Your function stops with an error on {describe(call.case)}.", layer)
    if call.crash and call.crash.kind is NameError:
        finding = finding.adding("If the name is spelled rightly, run the cell that defines or imports it.")
    return replace(finding, excerpt=call.crash.excerpt if call.crash else "")


def with_crash(findings: Sequence[Finding], crash: Finding, call: Call) -> list[Finding]:
    """A mistake that crashes on some cases often runs on others. Then the two are one finding."""
    for i, finding in enumerate(findings):
        if finding.mistake is None and finding.step == crash.step:
            return [*findings[:i], crash, *findings[i + 1 :]]
        alike = finding.step == crash.step and crash.mistake in (None, finding.mistake)
        if alike or finding.mistake is None or finding.mistake in _CAN_CRASH:
            other = describe(call.case) if "weights" in call.case else "another case"
            joined = finding.adding(f"On {other} it stops with an error.")
            return [*findings[:i], replace(joined, excerpt=crash.excerpt), *findings[i + 1 :]]
    return [*findings, crash]

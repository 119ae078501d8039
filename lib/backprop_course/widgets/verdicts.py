"""Why a network is not learning, in words that the widgets share."""

import numpy as np

from ..arguments import Array
from ..network import Network
from ..propagation import Trace

FLAT = 0.01  # a slope below this passes next to nothing back


def diverged(tau: float, when: str) -> str:
    """What divergence is, and what to do about it."""
    return (
        f"<b>Diverged {when}.</b> With τ = {tau:g} each step overshoots by more than the error that it corrects, "
        "so the next gradient is larger still. Lower τ."
    )


def out_of_reach(net: Network, Y: Array) -> str | None:
    """Why the output cannot come near these targets, if it cannot. A little noise beyond ±1 does no harm."""
    name = net.output_activation.name
    if name in ("relu", "logistic") and Y.min() < 0:
        return "<b>Out of reach.</b> Some targets are negative, and this output's σ never is. Try a linear output."
    if name in ("tanh", "logistic") and np.abs(Y).max() > 1.5:
        return "<b>Out of reach.</b> Some targets are far beyond 1, and this output's σ never is. Try a linear output."
    return None


def slopes(net: Network, trace: Trace) -> list[Array]:
    """σ′(z^(l)) for l = 1 … L, each n × M_l."""
    return [np.asarray(net.sigma[l].derivative(trace.z[l]), dtype=float) for l in trace.z]


def blocked(net: Network, trace: Trace) -> str | None:
    """Which layer stops the gradient for these samples, and how, if one does."""
    for l, slope in reversed(list(enumerate(slopes(net, trace), start=1))):
        where = "the neuron" if net.sizes[1:] == [1] else "the output" if l == net.L else f"layer {l}"
        if not slope.any() and net.sigma[l].name == "relu":
            return f"<b>Dead ReLU.</b> In {where}, z ≤ 0 for every sample, so σ′(z) = 0 and no gradient gets through."
        if np.mean(np.abs(slope) < FLAT) > 0.95 and net.sigma[l].name != "relu":
            return (
                f"<b>Saturated.</b> In {where}, z lies where σ is flat, so σ′(z) ≈ 0 and errors are barely corrected."
            )
    return None

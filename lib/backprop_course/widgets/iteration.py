"""One iteration of SGD on one sample, with every number that the stepper shows, and the order of its steps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import arguments
from ..arguments import Array
from ..network import Network
from ..plots.passes import Cell, check_size
from ..propagation import Trace, backprop, forward, mean_loss
from ..training import sgd


def example(network: Network | None, x: ArrayLike | None) -> tuple[Network, Array]:
    """The user's network and input, or ones in round numbers. No two layers are equally wide, so no W is square."""
    if network is None:
        weights = [
            [[1.2, -0.8], [-1.5, 0.6], [0.4, 1.7], [-0.7, -1.1]],
            [[1.4, -1.9, 0.7, -0.5], [-0.9, 0.8, 1.6, 1.2], [0.6, 1.3, -1.8, 0.9]],
            [[-1.7, 1.1, 0.5], [1.5, -0.6, 1.9]],
        ]
        network = Network(weights, [[-0.3, 0.5, 0.1, 0.4], [-0.2, -0.6, 0.3], [-0.4, -0.7]])
    p = check_size(network).sizes[0]
    return network, arguments.vector("x", [1.0, 0.5, -0.8, 0.3, -0.4][:p] if x is None else x, p, np.float64)


class Iteration:
    """`upstream[l]` is ∂ℓ/∂a^(l), and `slope[l]` is σ′(z^(l)). `after` is the updated network, unless it diverged."""

    def __init__(self, net: Network, x: Array, y: Array, tau: float, t: int) -> None:
        self.net, self.x, self.y, self.tau, self.t = net, x, y, tau, t
        trace, self.grads = forward(net, x), backprop(net, x, y)
        self.z, self.a, self.delta = trace.z, trace.a, self.grads.delta
        self.slope = {l: np.asarray(net.sigma[l].derivative(self.z[l]), dtype=float) for l in self.z}
        self.upstream = {l: net.W[l + 1].T @ self.delta[l + 1] for l in range(1, net.L)}
        self.upstream[net.L] = 2 * (self.a[net.L] - y)
        run = sgd(net, [x], [y], tau, epochs=1, progress=False)
        self.after, self.diverged = run.network, run.diverged
        self.loss, self.loss_after = float(run.losses[0]), mean_loss(self.after, [x], [y])


@dataclass(frozen=True)
class Step:
    """A kind of step, at layer l. It concerns node j, counted from 0, or the whole layer if j is None."""

    kind: str
    l: int = 0
    j: int | None = None


def steps(sizes: list[int], *, by_node: bool) -> list[Step]:
    """The lecture's algorithm in order. Every δ and every gradient comes before the first update."""
    L = len(sizes) - 1
    order = [Step("input")]
    for l in range(1, L + 1):
        order += [Step("forward", l, j) for j in range(sizes[l])] if by_node else [Step("forward", l)]
    order += [Step("loss", L), Step("output_delta", L)]
    for l in range(L - 1, 0, -1):
        order += [Step("sum", l, j) for j in range(sizes[l] if by_node else 1)]
        order += [Step("transpose", l), Step("hidden_delta", l)]
    order += [Step(kind, l) for kind in ("gradient", "update") for l in range(L, 0, -1)]
    return [*order, Step("result", L)]


def cells(quantity: str, l: int, values: Array, j: int | None = None) -> dict[Cell, float]:
    """A layer's values, or just node j's, by where they go in the picture."""
    return {(quantity, l, k): float(value) for k, value in enumerate(values) if j in (None, k)}


def forward_cells(trace: Trace) -> dict[Cell, float]:
    """Every z and a of a forward pass."""
    values = cells("a", 0, trace.a[0])
    for l in trace.z:
        values |= cells("z", l, trace.z[l]) | cells("a", l, trace.a[l])
    return values


def known(it: Iteration, done: list[Step]) -> dict[Cell, float]:
    """The numbers that these steps have worked out."""
    values = cells("a", 0, it.x) | cells("y", it.net.L, it.y)
    for step in done:
        l, j = step.l, step.j
        if step.kind == "forward":
            values |= cells("z", l, it.z[l], j) | cells("a", l, it.a[l], j)
        if step.kind in ("output_delta", "sum", "transpose"):
            values |= cells("upstream", l, it.upstream[l], j)
        if step.kind in ("output_delta", "hidden_delta"):
            values |= cells("delta", l, it.delta[l])
    return values

"""Stochastic gradient descent: backprop computes each gradient, and SGD steps against it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from . import arguments
from .arguments import Array, Seed
from .losses import Loss, get_loss
from .network import Network
from .progress import counted
from .propagation import Layers, Sigmas, average_loss, backward_pass, forward_pass, layer_gradients
from .runs import History, Run, Tau

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

MAY_REPEAT = {"shuffle": False, "uniform": True}  # the two rules for picking i_t


def sgd_step(W: Layers, b: Layers, sigma: Sigmas, loss: Loss, x: Array, y: Array, tau: float | Array) -> None:
    """One iteration, in place: W^(l) ← W^(l) − τ δ^(l) a^(l−1)ᵀ and b^(l) ← b^(l) − τ δ^(l)."""
    L = len(W)
    z, a = forward_pass(W, b, sigma, x)
    # Every δ is linear in δ^(L). So τ, and the 1/n of a batch's mean, go in once, here, and not into each matrix.
    last_delta = tau / x.shape[-1] * loss.delta(z[L], a[L], y, sigma[L])
    tau_delta = backward_pass(W, sigma, z, a, last_delta)
    for l in W:  # only now that every δ is formed may a weight move
        step_W, step_b = layer_gradients(tau_delta[l], a[l - 1])
        W[l] -= step_W
        b[l] -= step_b


def epoch_order(n: int, sampling: str, rng: np.random.Generator) -> Array:
    """One epoch's n values of i_t: a fresh shuffle, or uniform draws, which may repeat."""
    return rng.integers(n, size=n) if arguments.one_of("sampling", sampling, MAY_REPEAT) else rng.permutation(n)


def sgd(
    net: Network,
    X: ArrayLike,
    Y: ArrayLike,
    tau: Tau = 0.1,
    epochs: int = 30,
    batch_size: int = 1,
    seed: Seed = 0,
    **options: Any,
) -> Run:
    """Train a copy of `net` on the rows of X and Y. τ is a number, or a function of the iteration t = 1, 2, ….

    Options:
        sampling: "shuffle" (the default) or "uniform".
        loss: "squared_error" (the default) or "cross_entropy".
        tolerance: stop early, after an epoch in which no weight or bias moved by more than this.
        held_out: a pair (X, Y), never trained on, for `run.held_out_losses`.
        progress: False hides the bar that long runs show.
    """
    return sweep(net, X, Y, [arguments.step_size("tau", tau)], epochs, batch_size, seed, **options)[0]


def sweep(
    net: Network,
    X: ArrayLike,
    Y: ArrayLike,
    taus: Iterable[Tau],
    epochs: int = 30,
    batch_size: int = 1,
    seed: Seed = 0,
    *,
    sampling: str = "shuffle",
    loss: str = "squared_error",
    tolerance: float | None = None,
    held_out: tuple[ArrayLike, ArrayLike] | None = None,
    progress: bool = True,
) -> list[Run]:
    """The run that `sgd` gives for each τ, all trained at once as one stack of networks."""
    taus = [arguments.step_size("each of taus", tau) for tau in arguments.several("taus", taus, "step sizes")]
    X, Y = arguments.samples(X, Y, net.sizes, net.dtype)
    data_sets = [(X, Y), *arguments.held_out(held_out, net.sizes, net.dtype)]
    epochs, batch_size = arguments.whole("epochs", epochs, 0), arguments.whole("batch_size", batch_size)
    tolerance = None if tolerance is None else arguments.positive("tolerance", tolerance, or_zero=True)
    ell, sigma, rng = get_loss(loss, net.output_activation, Y), net.sigma, arguments.generator(seed)

    stack = (len(taus), 1, 1) if len(taus) > 1 else (1, 1)
    W = {l: np.tile(matrix, stack) for l, matrix in net.W.items()}
    b = {l: np.tile(column, stack) for l, column in net.bias_columns().items()}
    step_sizes = _step_sizes(taus, net.dtype)

    def losses() -> Array:
        return np.array([average_loss(W, b, sigma, ell, *data) for data in data_sets])

    with np.errstate(all="ignore"):  # a τ that is too large overflows; History reports that as divergence
        history = History(net, taus, tolerance, losses())
        for _ in counted(epochs, progress):
            order = epoch_order(len(X), sampling, rng)
            for x, y, tau in zip(_batches(X, order, batch_size), _batches(Y, order, batch_size), step_sizes):
                sgd_step(W, b, sigma, ell, x, y, tau)
            history.record(W, b, losses())
            if history.ended.all():
                break
    return history.runs()


def _batches(rows: Array, order: Array, size: int) -> Iterator[Array]:
    """The rows in this order, `size` at a time, as columns. The last batch takes what is left."""
    full = len(order) - len(order) % size
    block = size * max(1, 256 // size)  # fetching a few hundred rows at once is quicker than a batch at a time
    for start in range(0, full, block):
        yield from rows.take(order[start : min(start + block, full)], axis=0).reshape(-1, size, rows.shape[1]).mT
    if full < len(order):
        yield rows[order[full:]].T


def _step_sizes(taus: list[Tau], dtype: DTypeLike) -> Iterator[float | Array]:
    """τ for t = 1, 2, …: a number for one network, and one along the leading axis for a stack."""

    def at(t: int) -> float | Array:
        now = [arguments.positive(f"tau({t})", tau(t)) if callable(tau) else tau for tau in taus]
        return now[0] if len(now) == 1 else np.array(now, dtype)[:, None, None]

    return map(at, count(1)) if any(map(callable, taus)) else repeat(at(1))

"""The forward pass and the backward pass.

The two passes hold samples as columns. The same lines then serve one sample (one column), a mini-batch
(several columns) and a sweep over τ (a stack of networks, along a leading axis of every W and b).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import arguments
from .activations import Activation
from .arguments import Array, ByLayer
from .losses import Loss, get_loss

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .network import Network

Layers: TypeAlias = dict[int, Array]  # one array for each layer number l
Sigmas: TypeAlias = dict[int, Activation]


def forward_pass(W: Layers, b: Layers, sigma: Sigmas, x: Array) -> tuple[Layers, Layers]:
    """z^(l) = W^(l) a^(l−1) + b^(l) and a^(l) = σ(z^(l)), for l = 1 … L, from a^(0) = x."""
    z, a = {}, {0: x}
    for l in W:
        z[l] = W[l] @ a[l - 1] + b[l]
        a[l] = sigma[l].function(z[l])
    return z, a


def backward_pass(W: Layers, sigma: Sigmas, z: Layers, a: Layers, last_delta: Array) -> Layers:
    """δ^(l) = (W^(l+1)ᵀ δ^(l+1)) ⊙ σ′(z^(l)), for l = L−1 … 1, from δ^(L)."""
    L = len(W)
    delta = {L: last_delta}
    for l in range(L - 1, 0, -1):
        delta[l] = (W[l + 1].mT @ delta[l + 1]) * sigma[l].slope(z[l], a[l])
    return delta


def layer_gradients(delta: Array, a_before: Array) -> tuple[Array, Array]:
    """∇_W ℓ = δ^(l) a^(l−1)ᵀ and ∇_b ℓ = δ^(l), each summed over the columns."""
    n = delta.shape[-1]
    # Read `times` as `@`. It is the quickest of NumPy's three ways to that product, for these shapes.
    times: Callable[..., Array] = np.ndarray.dot if delta.ndim == 2 else np.multiply if n == 1 else np.matmul
    return times(delta, a_before.mT), (times(delta, _ones(n, delta.dtype)) if n > 1 else delta)


@lru_cache(maxsize=8)
def _ones(n: int, dtype: np.dtype[Any]) -> Array:
    """The constant 1 that b is the weight on, for each of n samples."""
    return np.ones((n, 1), dtype)


def average_loss(W: Layers, b: Layers, sigma: Sigmas, loss: Loss, X: Array, Y: Array) -> Array:
    """ℓ = (1/n) Σ_i ℓ_i over the rows of X and Y, taken in blocks so that memory does not grow with n."""
    L, block, total = len(W), 256, np.zeros(())
    for i in range(0, len(X), block):
        z, a = forward_pass(W, b, sigma, X[i : i + block].T)
        total = total + loss.terms(z[L], a[L], Y[i : i + block].T).sum(axis=(-2, -1))
    return total / len(X)


@dataclass(frozen=True)
class Trace:
    """What the forward pass stores: z[l] for l = 1 … L, and a[l] for l = 0 … L."""

    z: Layers
    a: Layers


@dataclass(frozen=True)
class Gradients:
    """The gradients W[l] = ∇_W^(l) ℓ and b[l] = ∇_b^(l) ℓ, and delta[l] = δ^(l), for l = 1 … L."""

    W: Layers
    b: Layers
    delta: Layers

    @property
    def weights(self) -> list[Array]:
        return list(self.W.values())

    @property
    def biases(self) -> list[Array]:
        return list(self.b.values())


def forward(net: Network, x: ArrayLike) -> Trace:
    """Every z and a for one sample x. Given n × p rows instead, each z[l] and a[l] is n × M_l."""
    X, batch = arguments.sample_or_rows("x", x, net.sizes[0], net.dtype)
    z, a = forward_pass(net.W, net.bias_columns(), net.sigma, X.T.copy())
    return Trace(_from_columns(z, batch), _from_columns(a, batch))


def backprop(net: Network, x: ArrayLike, y: ArrayLike, loss: str = "squared_error") -> Gradients:
    """The gradient of one sample's loss. Given rows instead, the mean gradient, and a row of δ for each."""
    X, batch = arguments.sample_or_rows("x", x, net.sizes[0], net.dtype)
    Y = arguments.targets("y", y, len(X) if batch else None, net.sizes[-1], net.dtype)
    W, sigma, L = net.W, net.sigma, net.L
    z, a = forward_pass(W, net.bias_columns(), sigma, X.T)
    delta = backward_pass(W, sigma, z, a, get_loss(loss, sigma[L], Y).delta(z[L], a[L], Y.T, sigma[L]))
    grad_W, grad_b = ByLayer[Array](), ByLayer[Array]()
    for l in W:
        grad_W[l], grad_b[l] = layer_gradients(delta[l] / len(X), a[l - 1])
    return Gradients(grad_W, _from_columns(grad_b, batch=False), _from_columns(delta, batch))


def mean_loss(net: Network, X: ArrayLike, Y: ArrayLike, loss: str = "squared_error") -> float:
    """The mean of the samples' losses."""
    X, Y = arguments.samples(X, Y, net.sizes, net.dtype)
    ell = get_loss(loss, net.output_activation, Y)
    return float(average_loss(net.W, net.bias_columns(), net.sigma, ell, X, Y))


def accuracy(net: Network, X: ArrayLike, Y: ArrayLike) -> float:
    """The share of samples labelled rightly: by the largest output if Y is one-hot, else by every ŷ_j > ½."""
    X, Y = arguments.samples(X, Y, net.sizes, net.dtype)
    Y, Y_hat = arguments.labels("Y", Y), net.predict(X)
    if Y.shape[1] > 1 and (Y.sum(axis=1) == 1).all():
        return float(np.mean(Y_hat.argmax(axis=1) == Y.argmax(axis=1)))
    return float(np.mean(((Y_hat > 0.5) == Y).all(axis=1)))


def _from_columns(columns: Layers, batch: bool) -> Layers:
    """Back to the caller's form: rows for a batch, and 1-D for one sample."""
    return ByLayer((l, columns[l].T if batch else columns[l][:, 0]) for l in sorted(columns))

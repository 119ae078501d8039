"""A network: a matrix W^(l), a vector b^(l) and an activation σ for each layer l = 1 … L."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from . import arguments
from .activations import RELU, Activation, get_activation
from .arguments import Array, ByLayer, Seed
from .propagation import forward_pass

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


class Network:
    """`weights` and `biases` are lists, first layer first. W^(l) is M_l × M_(l−1) and b^(l) has M_l entries.

    `W[l]`, `b[l]` and `sigma[l]` go by the board's layer number. The last layer has the same σ as the
    others, unless `output_activation` is given. The network keeps copies, and nothing here ever changes them.
    """

    def __init__(
        self,
        weights: Iterable[ArrayLike],
        biases: Iterable[ArrayLike],
        activation: str | Activation = "logistic",
        output_activation: str | Activation | None = None,
    ) -> None:
        self.weights, self.biases = arguments.layers(weights, biases)
        self.activation = self.output_activation = get_activation(activation)
        if output_activation is not None:
            self.output_activation = get_activation(output_activation, "output_activation")
        self.L = len(self.weights)
        self.sizes = [self.weights[0].shape[1], *map(len, self.biases)]  # M_0 = p, M_1, …, M_L = q
        self.dtype = self.weights[0].dtype
        self.sigma = ByLayer(enumerate([self.activation] * (self.L - 1) + [self.output_activation], start=1))

    @property
    def W(self) -> ByLayer[Array]:
        return ByLayer(enumerate(self.weights, start=1))

    @property
    def b(self) -> ByLayer[Array]:
        return ByLayer(enumerate(self.biases, start=1))

    @classmethod
    def random(
        cls,
        sizes: Iterable[int],
        activation: str | Activation = "logistic",
        output_activation: str | Activation | None = None,
        seed: Seed = 0,
        scale: float = 1.0,
        dtype: DTypeLike = np.float64,
    ) -> Network:
        """Zero biases, and normal weights of standard deviation scale / √M_(l−1), so that z starts near size 1.

        ReLU silences half of the nodes, so its weights get twice the variance.
        """
        M = [arguments.whole("each of sizes", m) for m in arguments.several("sizes", sizes, "two or more widths", 2)]
        spread = arguments.positive("scale", scale, or_zero=True) * (
            2**0.5 if get_activation(activation) == RELU else 1
        )
        rng, dtype = arguments.generator(seed), arguments.precision(dtype)
        weights = [rng.normal(0, spread / before**0.5, (m, before)).astype(dtype) for before, m in pairwise(M)]
        return cls(weights, [np.zeros(m) for m in M[1:]], activation, output_activation)

    def predict(self, X: ArrayLike) -> Array:
        """ŷ for each row of X: n × p in, n × q out."""
        X = arguments.rows("X", X, self.sizes[0], self.dtype)
        _, a = forward_pass(self.W, self.bias_columns(), self.sigma, X.T)
        return a[self.L].T

    def bias_columns(self) -> dict[int, Array]:
        """Each b^(l) as an M_l × 1 column, which is how the two passes hold it."""
        return {l: b[:, None] for l, b in self.b.items()}

    def __repr__(self) -> str:
        output = "" if self.output_activation == self.activation else f", {self.output_activation.name} output"
        return f"<Network {'-'.join(map(str, self.sizes))}, {self.activation.name}{output}>"

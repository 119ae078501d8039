"""The loss ℓ of one sample, beside the δ^(L) that it starts the backward pass with.

Here z and a are the last layer's, so a is ŷ.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import arguments
from .activations import LOGISTIC, Activation
from .arguments import Array


@dataclass(frozen=True)
class Loss:
    """ℓ is the sum of `terms(z, a, y)` over the outputs, and δ^(L) = ∂ℓ/∂z^(L) is `delta(z, a, y, σ)`."""

    terms: Callable[[Array, Array, Array], Array]
    delta: Callable[[Array, Array, Array, Activation], Array]


# ℓ = Σ_j (ŷ_j − y_j)², with no ½, and δ^(L) = 2(ŷ − y) ⊙ σ′(z^(L)).
SQUARED_ERROR = Loss(
    terms=lambda z, a, y: (a - y) ** 2,
    delta=lambda z, a, y, sigma: 2.0 * (a - y) * sigma.slope(z, a),
)

# An addition to the lecture: ℓ = −Σ_j [y_j log ŷ_j + (1 − y_j) log(1 − ŷ_j)], for a logistic output.
# Written in z it never takes log 0, and σ′ cancels out of δ^(L).
CROSS_ENTROPY = Loss(
    terms=lambda z, a, y: np.logaddexp(0.0, z) - y * z,
    delta=lambda z, a, y, sigma: a - y,
)

LOSSES = {"squared_error": SQUARED_ERROR, "cross_entropy": CROSS_ENTROPY}


def get_loss(name: str, output: Activation, Y: Array) -> Loss:
    """The loss with this name, provided that it suits the output activation and the targets."""
    loss = arguments.one_of("loss", name, LOSSES)
    if loss is CROSS_ENTROPY and output != LOGISTIC:
        raise ValueError(f"loss='cross_entropy' needs output_activation='logistic'; got {output.name!r}")
    if loss is CROSS_ENTROPY and not 0 <= Y.min() <= Y.max() <= 1:
        raise ValueError(f"loss='cross_entropy' needs targets Y in [0, 1]; got {Y.min():g} to {Y.max():g}")
    return loss

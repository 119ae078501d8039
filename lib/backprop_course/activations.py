"""The activation functions σ, each beside its derivative σ′."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from . import arguments
from .arguments import Array


@dataclass(frozen=True)
class Activation:
    """σ and σ′. Both take z and act element by element.

    Where σ′(z) follows from a = σ(z), `shortcut(a)` saves computing σ a second time. It is optional.
    """

    name: str
    function: Callable[[Array], Array] = field(repr=False)
    derivative: Callable[[Array], Array] = field(repr=False)
    shortcut: Callable[[Array], Array | float] | None = field(default=None, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        arguments.elementwise("function", self.function)
        arguments.elementwise("derivative", self.derivative)

    def __call__(self, z: Array) -> Array:
        return self.function(z)

    def slope(self, z: Array, a: Array) -> Array | float:
        """σ′(z), when a = σ(z) is at hand."""
        return self.shortcut(a) if self.shortcut else self.derivative(z)


def logistic(z: Array) -> Array:
    """1 / (1 + e^−z) = e^z / (e^z + 1). Past z = 40 that rounds to 1, so we stop there and never overflow."""
    e = np.exp(np.minimum(z, 40.0))
    result: Array = e / (e + 1.0)
    return result


LINEAR = Activation("linear", np.positive, np.ones_like, shortcut=lambda a: 1.0)  # np.positive(z) is +z
# At z = 0 any slope in [0, 1] is a subgradient. We take 0.
RELU = Activation("relu", lambda z: np.maximum(z, 0.0), lambda z: np.heaviside(z, 0.0), shortcut=lambda a: a > 0.0)
TANH = Activation("tanh", np.tanh, lambda z: 1.0 - np.tanh(z) ** 2, shortcut=lambda a: 1.0 - a * a)
LOGISTIC = Activation("logistic", logistic, lambda z: logistic(z) * (1.0 - logistic(z)), shortcut=lambda a: a - a * a)

ACTIVATIONS = {sigma.name: sigma for sigma in (LINEAR, RELU, TANH, LOGISTIC)}


def get_activation(activation: str | Activation, name: str = "activation") -> Activation:
    """The activation with this name, or your own as it is."""
    if isinstance(activation, Activation):
        return activation
    return arguments.one_of(name, activation, ACTIVATIONS, or_else=", or an Activation of your own")

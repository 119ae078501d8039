"""One case of a gradient exercise as a network with a loss, whatever the exercise's own signature."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...arguments import Array
from ...propagation import Layers
from ..naming.terms import Scene
from ..numerical import numerical_gradient
from ..running.student import Case

Function = Callable[[Array], Array]
Loss = Callable[[Array, Array], Any]  # of the last layer's z and a


class Pass(NamedTuple):
    """The z and a of a forward pass, by layer number."""

    z: Layers
    a: Layers


@dataclass(frozen=True, eq=False)
class Problem:
    """Any part of the loss that the lessons do not cover is differentiated numerically.

    loss: None for the squared error. `of_z` says that it looks at z^(L), so that σ′ is no separate factor.
    rivals: the losses of the exercise's slips, by name.
    penalty_W, penalty_b: the gradients of a penalty on the parameters. `activity` is one on each hidden a.
    """

    case: Case
    W: Layers
    b: Layers
    x: Array
    y: Array
    sigma: Mapping[int, Function]
    slope: Mapping[int, Function]
    loss: Loss | None = None
    of_z: bool = False
    rivals: Mapping[str, Loss] = field(default_factory=dict)
    penalty_W: Layers | None = None
    penalty_b: Layers | None = None
    activity: Callable[[Array], Any] | None = None
    frozen: frozenset[int] = frozenset()

    @property
    def L(self) -> int:
        return len(self.W)

    @property
    def uneven(self) -> bool:
        return len({width for W in self.W.values() for width in W.shape}) > 1

    @property
    def narrow(self) -> bool:
        """Whether some layer has a single node, past which wrong shapes broadcast and wrong sums vanish."""
        return any(1 in W.shape for W in self.W.values())

    @property
    def ordinary(self) -> bool:
        return self.L > 2 and self.uneven and not self.narrow

    @property
    def backwards(self) -> range:
        return range(self.L, 0, -1)

    @cached_property
    def true_pass(self) -> Pass:
        z, a = {}, {0: self.x}
        for l in self.W:
            z[l] = self.W[l] @ a[l - 1] + self.b[l]
            a[l] = self.sigma[l](z[l])
        return Pass(z, a)

    def loss_slope(self, own: Pass) -> Array:
        """g: ∂ℓ/∂a^(L), or ∂ℓ/∂z^(L) for a loss of z."""
        z, a = own.z[self.L], own.a[self.L]
        if (loss := self.loss) is None:
            return np.asarray(2 * (a - self.y))
        return self.through_output(loss, z) if self.of_z else numerical_gradient(lambda v: loss(z, v), a)

    def through_output(self, loss: Loss, z: Array) -> Array:
        return np.asarray(numerical_gradient(lambda v: loss(v, self.sigma[self.L](v)), z))

    def activity_slope(self, a: Array) -> Array:
        return numerical_gradient(self.activity, a) if self.activity else np.zeros(len(a))

    def gradients(self, l: int, delta: Array, own: Pass) -> tuple[Array, Array]:
        """Layer l's two gradients, given its δ."""
        grad_W, grad_b = delta[:, None] * own.a[l - 1], delta
        if self.penalty_W and self.penalty_b:
            return grad_W + self.penalty_W[l], grad_b + self.penalty_b[l]
        return grad_W, grad_b

    @cached_property
    def true_deltas(self) -> tuple[Layers, Layers]:
        """δ and ∂ℓ/∂a for each layer."""
        z, a = self.true_pass
        e = {self.L: self.loss_slope(self.true_pass)}
        delta = {self.L: e[self.L] if self.of_z else e[self.L] * self.slope[self.L](z[self.L])}
        for l in self.backwards[1:]:
            e[l] = self.W[l + 1].T @ delta[l + 1] + self.activity_slope(a[l])
            delta[l] = e[l] * self.slope[l](z[l])
        return delta, e

    @cached_property
    def truth(self) -> tuple[list[Array], list[Array]]:
        pairs = [(l not in self.frozen, *self.gradients(l, self.true_deltas[0][l], self.true_pass)) for l in self.W]
        return [free * grad_W for free, grad_W, _ in pairs], [free * grad_b for free, _, grad_b in pairs]

    def stepped(self, tau: float) -> tuple[list[Array], list[Array]]:
        """The weights and biases after one step of SGD."""
        pairs = zip((self.W, self.b), self.truth)
        weights, biases = ([old - tau * grad for old, grad in zip(part.values(), grads)] for part, grads in pairs)
        return weights, biases

    def scene(self, l: int, own: Pass, **more: Any) -> Scene:
        given = {"W": self.W, "b": self.b, "x": self.x, "y": self.y, "σ": self.sigma, "σ′": self.slope}
        given |= {"τ": self.case["tau"]} if "tau" in self.case else {}
        return Scene({**given, "z": {0: self.x} | own.z, "a": own.a, **more}, l, self.L)

    def counts(self, l: int) -> dict[str, int]:
        width, before = self.W[l].shape
        counts = {"outputs": len(self.b[self.L]), "inputs": len(self.x), "layers": self.L, "entries": width * before}
        after = {"width after": len(self.b[l + 1])} if l < self.L else {}
        return counts | after | {"width": width, "width before": before}


def numbered(items: Iterable[Any]) -> dict[int, Any]:
    """A list with an entry for each layer, by layer number."""
    return dict(enumerate(items, start=1))


def identity(z: Array) -> Array:
    return z


def problem_of(case: Case, **variant: Any) -> Problem:
    """The network in a case that has `weights` and `biases`, or a neuron's `w` and `b`."""
    weights = case["weights"] if "weights" in case else [case["w"][None, :]]
    biases = case["biases"] if "biases" in case else [np.array([case["b"]])]
    sigmas = case.get("sigmas") or [case["sigma"]] * len(weights)
    slopes = case.get("sigma_primes") or [case.get("sigma_prime")] * len(weights)
    if variant.pop("bare_output", False):
        sigmas, slopes = [*sigmas[:-1], identity], [*slopes[:-1], np.ones_like]
    W, b, sigma, slope = map(numbered, (weights, biases, sigmas, slopes))
    return Problem(case, W, b, case["x"], np.atleast_1d(case.get("y", 0.0)), sigma, slope, **variant)

"""Random cases on which a wrong answer cannot look right: nothing near zero, saturated or at ReLU's kink."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..activations import ACTIVATIONS, Activation
from ..arguments import Array, one_of
from .numerical import norm

Sigma = Callable[[Any], Any]  # σ or σ′, of a number or an array

# No formula that a student knows by heart gives this one's slope, so only `sigma_prime` can.
WAVY = Activation("wavy", lambda z: np.add(z, 0.4 * np.sin(z)) * 0.7, lambda z: 0.7 + 0.28 * np.cos(z))
SIGMAS = {**ACTIVATIONS, WAVY.name: WAVY}


def values(rng: np.random.Generator, *shape: int) -> Array:
    """Numbers of either sign with 0.3 ≤ |v| ≤ 1.3."""
    u = rng.uniform(-1, 1, shape)
    return np.asarray(u + np.copysign(0.3, u))


def signed(rng: np.random.Generator, n: int) -> Array:
    """n values with both signs among them (a lone one is positive), so that a ReLU layer is neither dead nor linear."""
    v = values(rng, n)
    v[:2] = np.copysign(v[:2], [1.0, -1.0][:n])
    rng.shuffle(v)
    return v


def one_hot(rng: np.random.Generator, q: int) -> Array:
    """q targets, of which one is 1 and the others 0."""
    return np.asarray(np.eye(q)[rng.integers(q)])


def binary(rng: np.random.Generator, q: int) -> Array:
    """q targets, each 0 or 1."""
    return np.where(signed(rng, q) * rng.choice([-1, 1]) > 0, 1.0, 0.0)


def activation(name: str) -> dict[str, Any]:
    """The arguments `sigma` and `sigma_prime`."""
    sigma = one_of("activation", name, SIGMAS)
    return {"sigma": sigma.function, "sigma_prime": sigma.derivative}


def name_of(sigma: Any) -> str | None:
    """The name of the activation that this σ or σ′ belongs to."""
    return next((name for name, known in SIGMAS.items() if sigma in (known.function, known.derivative)), None)


def layers(rng: np.random.Generator, sizes: Sequence[int], names: Sequence[str], x: Array) -> dict[str, Any]:
    """`weights`, `biases`, `x` and `y` for a network with the named σ in each layer.

    Each z is drawn, and the bias is whatever puts it there. A draw in which some δ nearly cancels is thrown away.
    """
    while True:
        weights, biases, slopes, a = [], [], [], x
        for (before, width), name in zip(pairwise(sizes), names):
            z = signed(rng, width)
            weights.append(values(rng, width, before) * min(1.0, 1.5 / before**0.5))
            biases.append(z - weights[-1] @ a)
            slopes.append(SIGMAS[name].derivative(z))
            a = SIGMAS[name](z)
        miss = signed(rng, len(a))
        delta = uncancelled = miss * slopes[-1]
        for W, slope in zip(weights[:0:-1], slopes[-2::-1]):
            delta, uncancelled = (W.T @ delta) * slope, (np.abs(W.T) @ np.abs(delta)) * slope
            if norm(delta) < 0.25 * norm(uncancelled):
                break
        else:
            return {"weights": weights, "biases": biases, "x": x, "y": a + miss * rng.choice([-1, 1])}


def network(rng: np.random.Generator, sizes: Sequence[int], name: str = "tanh") -> dict[str, Any]:
    """The arguments `weights`, `biases`, `x`, `y`, `sigma` and `sigma_prime`."""
    return layers(rng, sizes, [name] * (len(sizes) - 1), signed(rng, sizes[0])) | activation(name)


def neuron(rng: np.random.Generator, p: int, name: str = "logistic") -> dict[str, Any]:
    """The arguments `w`, `b`, `x`, `y`, `sigma` and `sigma_prime`. Except under ReLU, z takes either sign."""
    w, x = values(rng, p), signed(rng, p)
    z = values(rng, 1)[0] if name != "relu" else signed(rng, 1)[0]
    y = SIGMAS[name](z) + values(rng, 1)[0]
    return {"w": w, "b": float(z - w @ x), "x": x, "y": float(y)} | activation(name)

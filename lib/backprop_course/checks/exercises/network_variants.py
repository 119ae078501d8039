"""Problem set 2: four networks for which the lessons' backprop is wrong."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arguments import Array
from ..declare import Backprop, Finding, Judged, Slip, Student, draw, numerical_gradient
from ..lessons import LAYER_BEFORE
from ..numerical import flat


def charged_to_z(weights: list[Array], biases: list[Array], x: Array, y: Array, sigma: draw.Sigma, lam: float) -> Any:
    """The gradients if, in the penalty, each hidden a followed its z one for one."""

    def forward_zs(weights: list[Array], biases: list[Array]) -> list[Array]:
        zs = [weights[0] @ x + biases[0]]
        for W, b in zip(weights[1:], biases[1:]):
            zs.append(W @ sigma(zs[-1]) + b)
        return zs

    offsets = [sigma(z) - z for z in forward_zs(weights, biases)]

    def loss(moved: list[list[Array]]) -> Any:
        *hidden, last = forward_zs(*moved)
        return np.sum((sigma(last) - y) ** 2) + lam * sum(np.sum((z + d) ** 2) for z, d in zip(hidden, offsets))

    return numerical_gradient(loss, [weights, biases])


def huber(a: Array, y: Array, c: float) -> Any:
    r = np.abs(a - y)
    return np.sum(np.where(r <= c, r**2, 2 * c * r - c**2))


def frozen_layers(rng: np.random.Generator, L: int) -> dict[str, list[bool]]:
    """As L varies, frozen layers come first, in the middle, last and side by side."""
    frozen = {1, 2, L - 2, L} if L > 4 else {L - 1, L - 3}
    return {"frozen": [l in frozen for l in range(1, L + 1)]}


def judge_savings(student: Student, rng: np.random.Generator) -> Iterator[Finding]:
    """Count the different numbers that reach σ′. Each layer has its own, so the count tells which layers were asked."""
    for frozen, fewest, most in (
        ([True, True, False, False], 5, 5),
        ([True, False, True, False], 2, 9),
        ([False, False, False, False], 14, 14),
    ):
        case = draw.network(rng, [2, 5, 4, 3, 2], "wavy")
        student(*case.values(), frozen)
        call = student.calls[-1]
        asked = len(np.unique(flat(call.seen[list(call.case)[5]]).round(9)))  # by position: the student may rename it
        if not fewest <= asked <= most:
            which = "a layer whose δ no gradient needs" if asked > most else "too few layers to give the gradients"
            yield Finding("savings", f"With `frozen` = {frozen}, you call `sigma_prime` for {which}.")
            return


EXERCISES = [
    Backprop(
        "huber_backprop",
        loss=huber,
        extras=lambda rng, L: {"c": rng.uniform(0.7, 0.9)},
        slips=[
            Slip(
                "huber_sign_lost",
                "The Huber loss rising on both sides",
                "The slope of h has the wrong sign where ŷ − y < −c. Sketch h on both sides of 0.",
                loss=lambda a, y, c: sum(huber(aj, yj, c) * (-1 if aj - yj < -c else 1) for aj, yj in zip(a, y)),
            ),
            Slip(
                "huber_one_sided",
                "The Huber threshold applied on one side",
                "Where ŷ − y < −c, you still seem to use the square. The threshold is on |r|.",
                loss=lambda a, y, c: sum(huber(aj, yj, np.inf if aj < yj else c) for aj, yj in zip(a, y)),
            ),
        ],
    ),
    Backprop("mixed_backprop", activations="per_layer"),
    Backprop(
        "frozen_backprop",
        extras=frozen_layers,
        frozen=lambda frozen: [l for l, is_frozen in enumerate(frozen, start=1) if is_frozen],
    ),
    Judged("frozen_savings", judge=judge_savings, steps=("savings",), lesson=LAYER_BEFORE),
    Backprop(
        "quiet_backprop",
        activity=lambda a, lam: lam * np.sum(a**2),
        extras=lambda rng, L: {"lam": rng.uniform(0.6, 0.9)},
        slips=[
            Slip(
                "penalty_skips_slope",
                "A penalty on a treated as one on z",
                "The penalty's term seems to miss this layer's σ′. Is that term a derivative by a, or by z?",
                gives=charged_to_z,
            )
        ],
    ),
]

"""Problem set 1: neurons that differ from the lecture's in one factor, and the data for choosing τ."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...arguments import Array
from ..declare import Derivative, Finding, Gradient, Judged, NeuronGradients, Slip, draw, numerical_gradient
from ..draw import Sigma
from ..lessons import NEURON_WEIGHTS, SLOPE_AT_Z, THREE_FACTORS, UPDATE_RULE
from ..numerical import vector

NEURONS = ((3, "logistic"), (1, "tanh"), (4, "wavy"), (2, "linear"))


def unscaled_data() -> tuple[Array, Array]:
    """40 samples of a linear rule with a little noise. The three features are about 20 in size."""
    rng = np.random.default_rng(1)
    X = rng.normal(0, 20, (40, 3))
    return X, X @ [0.1, -0.2, 0.15] + rng.normal(0, 0.1, 40)


def in_range(name: str, key: str, low: float, high: float) -> Judged:
    """For a hidden test: the entry `key` of an answer found by experiment lies between these bounds."""

    def judge(student: Callable[[], Any], rng: np.random.Generator) -> Iterator[Finding]:
        answer = student()
        value = vector(answer.get(key)) if isinstance(answer, dict) else None
        if value is None or value.shape != (1,) or not low <= value[0] <= high:
            yield Finding("value", f"`{key}` does not do what the task asks of it.")

    return Judged(name, judge=judge, steps=("value",), lesson=UPDATE_RULE)


def radial_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, name in NEURONS:
        case = draw.neuron(rng, p, name)
        z, offset = case["x"] @ case["w"] + case["b"], draw.values(rng, p)
        yield case | {"w": case["x"] + offset, "b": float(z + offset @ offset)}  # the same z, so still unsaturated


def radial_loss(w: Array, b: float, x: Array, y: float, sigma: Sigma) -> Any:
    return (sigma(b - np.sum((x - w) ** 2)) - y) ** 2


def other_z(name: str, title: str, message: str, z: Callable[[Array, float, Array], Any]) -> list[Slip]:
    """A wrong z(w, b, x), either differentiated as it stands or put into the right formulas."""

    def in_right_formulas(w: Array, b: float, x: Array, y: float, sigma: Sigma) -> Any:
        same_z = z(w, b, x) + np.sum((x - w) ** 2)  # the bias that gives the true neuron this z
        return numerical_gradient(lambda moved: radial_loss(moved[0], moved[1], x, y, sigma), (w, same_z))

    return [
        Slip(name, title, message, loss=lambda w, b, x, y, sigma: (sigma(z(w, b, x)) - y) ** 2),
        Slip(name, title, message, gives=in_right_formulas),
    ]


def gain_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, name in NEURONS:
        case = draw.neuron(rng, p, name)
        w, b = case.pop("w"), case.pop("b")
        g, c, miss = (draw.values(rng, 3) * [5, 1, 1]).tolist()  # |g| ≥ 1.5, so that leaving it out shows
        y = float(g * case["sigma"](case["x"] @ w + b) + c + miss)
        yield {"w": w, "b": b, "g": g, "c": c} | case | {"y": y}


def gain_loss(w: Array, b: float, g: float, c: float, x: Array, y: float, sigma: Sigma) -> Any:
    return (g * sigma(x @ w + b) + c - y) ** 2


EXERCISES = [
    Derivative(
        "softsign_prime",
        of=lambda z: z / (1 + np.abs(z)),
        lesson=SLOPE_AT_Z,
        slips=[
            Slip(
                "negative_side_falls",
                "A rising activation given a negative slope",
                "You are right for z > 0, and have the wrong sign for z < 0. Sketch σ: does it ever fall?",
                gives=lambda z, right: np.sign(z) * right,
            )
        ],
    ),
    NeuronGradients("cauchy_gradients", loss=lambda a, y: np.log1p((a - y) ** 2), lesson=THREE_FACTORS),
    Gradient(
        "radial_gradients",
        cases=radial_cases,
        loss=radial_loss,
        wrt={"w": "weight_gradient", "b": "bias_gradient"},
        lesson=NEURON_WEIGHTS,
        slips=[
            *other_z(
                "radial_as_linear",
                "The lecture's z kept for a radial neuron",
                "You seem to use the lecture's z, the weighted sum plus b. This neuron has another.",
                lambda w, b, x: x @ w + b,
            ),
            *other_z(
                "radial_square_of_sum",
                "A sum squared, for a sum of squares",
                "Your z seems to add the differences up and then square the total. Check its brackets.",
                lambda w, b, x: b - np.sum(x - w) ** 2,
            ),
            *other_z(
                "radial_distance_added",
                "The squared distance added to b",
                "Your z seems to grow with the distance from the centre. Check its signs.",
                lambda w, b, x: b + np.sum((x - w) ** 2),
            ),
        ],
    ),
    Gradient(
        "gain_gradients",
        cases=gain_cases,
        loss=gain_loss,
        wrt={
            "w": "gradient_for_w_and_b",
            "b": "gradient_for_w_and_b",
            "g": "gradient_for_g_and_c",
            "c": "gradient_for_g_and_c",
        },
        lesson=THREE_FACTORS,
        slips=[
            Slip(
                "gain_left_out",
                "A factor after σ left out",
                "Your gradients for w and b lack a factor. What happens to σ(z) on its way to ŷ?",
                gives=lambda right, g: (right[0] / g, right[1] / g, *right[2:]),
            )
        ],
    ),
]

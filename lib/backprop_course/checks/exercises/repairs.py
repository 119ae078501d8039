"""Problem set 3: the repair of each suspect's gradient."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arguments import Array
from ..declare import Gradient, Slip, draw
from ..lessons import LAST_LAYER, LAYER_BEFORE, THREE_FACTORS, WHOLE_ALGORITHM
from . import suspects


def rows_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for n, p, M, q, name in ((5, 2, 4, 3, "tanh"), (2, 2, 2, 2, "wavy"), (1, 3, 2, 1, "logistic")):
        params = {"U": draw.values(rng, p, M) / p, "V": draw.values(rng, M, q)}
        yield {"params": params, "X": draw.values(rng, n, p), "Y": 2 * draw.values(rng, n, q)} | draw.activation(name)


def stack_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for sizes, name in (([2, 3, 4, 2], "tanh"), ([2, 2, 2, 2, 2], "wavy"), ([1, 2, 1], "logistic"), ([2, 3], "tanh")):
        case = draw.layers(rng, sizes, [name] * (len(sizes) - 2) + ["linear"], draw.signed(rng, sizes[0]))
        layers = [np.column_stack(pair) for pair in zip(case["weights"], case["biases"])]
        yield {"layers": layers, "x": case["x"], "y": case["y"]} | draw.activation(name)


def words_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for pattern, name in (([0, 1, 2, 1, 1, 0], "logistic"), ([3, 1, 0], "wavy"), ([2], "tanh")):
        case = {"table": draw.values(rng, 5, 2), "v": draw.values(rng, 2) / 2}
        yield case | {"words": rng.permutation(5)[pattern].tolist(), "y": rng.uniform(2, 3)} | draw.activation(name)


def packed_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, levels, name in ((2, [0, 13, -13, 8], "wavy"), (3, [12, 3], "relu"), (1, [0, 0], "tanh")):
        x, z = draw.signed(rng, p), levels + draw.signed(rng, len(levels))
        ins, outs = draw.values(rng, len(z), p), draw.values(rng, len(z))
        ins += np.outer(z - ins @ x, x) / (x @ x)  # the smallest change that puts each node at its z
        y = outs @ draw.SIGMAS[name](np.clip(z, -10, 10)) + draw.values(rng, 1)[0]
        yield {"theta": np.column_stack([ins, outs]).ravel(), "x": x, "y": float(y)} | draw.activation(name)


def gains_twice(layers: list[Array], x: Array, sigma: draw.Sigma, sigma_prime: Any, right: Any) -> Any:
    grads = []
    for layer, grad in zip(layers[:-1], right):
        z = layer @ np.append(x, 1)
        grads.append(sigma_prime(z)[:, None] * grad)
        x = sigma(z)
    return [*grads, right[-1]]


def half_repaired(side: int) -> Slip:
    """The faulty gradient for the nodes whose z has this sign, and the right one for the others."""

    def gives(theta: Array, x: Array, y: float, sigma: draw.Sigma, sigma_prime: Any, right: Array) -> Array:
        left_faulty = np.repeat(side * theta.reshape(-1, len(x) + 1)[:, :-1] @ x > 0, len(x) + 1)
        return np.where(left_faulty, suspects.packed_gradients(theta, x, y, sigma, sigma_prime), right)

    mended, left = ("positive", "negative")[::-side]
    message = f"You have mended the nodes whose weighted sum is {mended}, but not those where it is {left}."
    return Slip(f"packed_{left}_unrepaired", "The fault in `packed` half repaired", message, gives=gives)


def repair(name: str, cases: Any, learned: list[str], lesson: tuple[int, str], *slips: Slip) -> Gradient:
    unrepaired = Slip(
        f"{name}_unrepaired",
        f"The fault in `{name}` left in place",
        "You compute just what the faulty program does. Run both on the case that exposes it.",
        gives=getattr(suspects, f"{name}_gradients"),
    )
    loss, wrt = getattr(suspects, f"{name}_loss"), dict.fromkeys(learned, "gradient")
    return Gradient(f"repair_{name}", cases=cases, loss=loss, wrt=wrt, lesson=lesson, slips=[unrepaired, *slips])


EXERCISES = [
    repair(
        "rows",
        rows_cases,
        ["params"],
        LAST_LAYER,
        Slip(
            "rows_wrong_count",
            "A mean over the wrong count",
            "You seem to divide by the number of entries in `X`. Compare that with `rows_loss`.",
            gives=lambda X, right: {key: grad / X.shape[1] for key, grad in right.items()},
        ),
    ),
    repair(
        "stack",
        stack_cases,
        ["layers"],
        WHOLE_ALGORITHM,
        Slip(
            "stack_gain_twice",
            "A slope applied twice",
            "Each hidden layer's gradient has that layer's own gain in it once too often.",
            gives=gains_twice,
        ),
    ),
    repair("words", words_cases, ["table", "v"], LAYER_BEFORE),
    repair("packed", packed_cases, ["theta"], THREE_FACTORS, half_repaired(-1), half_repaired(1)),
]

"""Problem set 4: activations, losses and architectures that neither the lessons nor the library cover."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...activations import logistic
from ...arguments import Array
from ..declare import Backprop, Derivative, Gradient, Slip, Value, draw, numerical_gradient
from ..draw import Sigma
from ..lessons import LAYER_BEFORE, NEW_ACTIVATION, NEW_ARCHITECTURE, NEW_LOSS, OVERFLOW


def snake_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, M, name in ((2, 3, "wavy"), (2, 2, "linear"), (3, 1, "tanh")):
        W, x, z = draw.values(rng, M, p), draw.signed(rng, p), draw.values(rng, M) / 2
        v, alpha, y = np.abs(draw.values(rng, M)) / 2, rng.uniform(1.2, 1.5), rng.choice([-1, 1]) * rng.uniform(3, 4)
        yield {"W": W, "b": z - W @ x, "v": v, "alpha": alpha, "x": x, "y": float(y)} | draw.activation(name)


def snake_loss(W: Array, b: Array, v: Array, alpha: float, x: Array, y: float, sigma: Sigma) -> Any:
    z = W @ x + b
    return (sigma(v @ (z + np.sin(alpha * z) ** 2 / alpha)) - y) ** 2


def one_alpha(varied: str) -> Slip:
    """Only the α that is "inside" the sine, or only the one "below" it, follows a change in α."""

    def gives(W: Array, b: Array, v: Array, alpha: float, x: Array, y: float, sigma: Sigma, right: Any) -> Any:
        def loss(alphas: dict[str, float]) -> Any:
            z = W @ x + b
            return (sigma(v @ (z + np.sin(alphas["inside"] * z) ** 2 / alphas["below"])) - y) ** 2

        return *right[:3], numerical_gradient(loss, {"inside": alpha, "below": alpha})[varied]

    message = f"You count only the α {varied} the sine. Where else does α appear in the activation?"
    return Slip(f"alpha_{varied}_only", f"Only the α {varied} the sine differentiated", message, gives=gives)


def log_softmax(z: Array) -> Array:
    return np.asarray(z - np.logaddexp.reduce(z))


def cross_entropy(z: Array, y: Array) -> Any:
    return -y @ log_softmax(z)


def at_sigma_of_z(loss: Callable[[Array, Array], Any]) -> Callable[..., Any]:
    """A loss of z^(L) whose gradient is what that of `loss` would be at σ(z^(L))."""

    def shifted(z: Array, weights: list[Array], biases: list[Array], x: Array, y: Array, sigma: Sigma) -> Any:
        for W, b in zip(weights, biases):
            x = sigma(last_z := W @ x + b)
        return loss(z - last_z + x, y)

    return shifted


def softmax_cases(rng: np.random.Generator) -> Iterator[dict[str, Array]]:
    for centre in (0, 1000, -1000):
        yield {"z": centre + 2 * draw.values(rng, 4)}
    yield {"z": draw.values(rng, 4) + np.array([-1000, 1000, -1000, -1000])}
    yield {"z": draw.values(rng, 1)}


def skip_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, K, q, name in ((3, 2, 2, "tanh"), (2, 3, 2, "wavy"), (2, 1, 1, "logistic")):
        weights, biases, sigma = [], [], draw.SIGMAS[name]
        x = a = draw.signed(rng, p)
        for width in [p] * K + [q]:  # each z is drawn, and the bias is whatever puts it there
            z = draw.signed(rng, width)
            weights.append(draw.values(rng, width, p) / 2)
            biases.append(z - weights[-1] @ a)
            a = a + sigma(z) if len(weights) <= K else sigma(z)
        case = {"weights": weights[:-1], "biases": biases[:-1], "V": weights[-1], "c": biases[-1]}
        yield case | {"x": x, "y": a + draw.values(rng, q)} | draw.activation(name)


def skip_loss(weights: list[Array], biases: list[Array], V: Array, c: Array, x: Array, y: Array, sigma: Sigma) -> Any:
    for W, b in zip(weights, biases):
        x = x + sigma(W @ x + b)
    return plain_loss([V], [c], x, y, sigma)


def skips_through_slope(share: float) -> Callable[..., Any]:
    """The gradients if each skip carried a constant, and this share of a change in its input went into z instead."""

    def gives(
        weights: list[Array], biases: list[Array], V: Array, c: Array, x: Array, y: Array, sigma: Sigma, right: Any
    ) -> Any:
        carried = [x]
        for W, b in zip(weights, biases):
            carried.append(carried[-1] + sigma(W @ carried[-1] + b))

        def loss(moved: list[list[Array]]) -> Any:
            a = x
            for W, b, constant in zip(moved[0], moved[1], carried):
                a = constant + sigma(W @ a + b + share * (a - constant))
            return plain_loss([V], [c], a, y, sigma)

        return *numerical_gradient(loss, [weights, biases]), *right[2:]

    return gives


def one_use(tie: Callable[[Array, Array], list[Array]], which: str) -> Slip:
    """`tie(moved, W)` gives the two matrices, of which only one follows a change in W."""

    def gives(W: Array, b: Array, c: Array, x: Array, sigma: Sigma, right: Any) -> Any:
        return numerical_gradient(lambda moved: plain_loss(tie(moved, W), [b, c], x, x, sigma), W), *right[1:]

    message = f"You count only the use of W that {which}s. Where else does it appear?"
    return Slip(f"tied_{which}r_only", f"A tied matrix counted only where it {which}s", message, gives=gives)


def tied_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, M, name in ((4, 2, "tanh"), (3, 3, "wavy"), (2, 1, "logistic")):
        W, x, z = draw.values(rng, M, p), 2 * draw.signed(rng, p), draw.signed(rng, M)
        c = draw.signed(rng, p) / 2 - W.T @ draw.SIGMAS[name](z)
        yield {"W": W, "b": z - W @ x, "c": c, "x": x} | draw.activation(name)


def network_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """Unequal widths and equal ones, a width of one, and from no hidden layer to three."""
    for sizes, name in (([2, 3, 4, 2], "tanh"), ([2, 2, 2, 2, 2], "wavy"), ([1, 3, 1], "relu"), ([3, 2], "logistic")):
        yield draw.network(rng, sizes, name)


def plain_loss(weights: list[Array], biases: list[Array], x: Array, y: Array, sigma: Sigma) -> Any:
    for W, b in zip(weights, biases):
        x = sigma(W @ x + b)
    return np.sum((x - y) ** 2)


EXERCISES = [
    Derivative(
        "silu_prime",
        of=lambda z: z * logistic(z),
        lesson=NEW_ACTIVATION,
        slips=[
            Slip(
                "half_a_product_rule",
                "Only one factor of a product differentiated",
                "You have one term of the slope, but z appears twice in this activation.",
                gives=lambda z, right: right - logistic(z),
            )
        ],
    ),
    Gradient(
        "snake_backprop",
        cases=snake_cases,
        loss=snake_loss,
        wrt={
            "W": "gradient_for_the_weights",
            "b": "gradient_for_the_weights",
            "v": "gradient_for_the_weights",
            "alpha": "gradient_for_alpha",
        },
        lesson=NEW_ACTIVATION,
        slips=[one_alpha("inside"), one_alpha("below")],
    ),
    Value(
        "softmax",
        cases=softmax_cases,
        truth=lambda z: np.exp(log_softmax(z)),
        lesson=OVERFLOW,
    ),
    Backprop(
        "softmax_backprop",
        activations="hidden",
        loss=cross_entropy,
        targets=draw.one_hot,
        lesson=NEW_LOSS,
        slips=[
            Slip(
                "sigma_for_softmax",
                "σ in the place of softmax",
                "Your ŷ seems to be σ of the last z, which is what `forward` ends with. This network ends otherwise.",
                loss=at_sigma_of_z(lambda a, y: np.sum((a - y) ** 2) / 2),
            ),
            Slip(
                "softmax_after_sigma",
                "Softmax applied after σ",
                "You seem to take the softmax of the last a, which has been through σ. Softmax replaces that σ.",
                loss=at_sigma_of_z(cross_entropy),
            ),
            Slip(
                "softmax_left_out",
                "The lecture's last layer kept for softmax",
                "This is the lecture's δ, for σ and the squared error. Both are replaced here.",
                loss=lambda z, y, sigma: np.sum((sigma(z) - y) ** 2),
            ),
        ],
    ),
    Backprop(
        "decay_backprop",
        extras=lambda rng, L: {"lam": rng.uniform(0.1, 0.3)},
        penalty=lambda weights, lam: lam * sum(np.sum(W**2) for W in weights),
        lesson=NEW_LOSS,
    ),
    Gradient(
        "skip_backprop",
        cases=skip_cases,
        loss=skip_loss,
        wrt={
            "weights": "gradient_for_the_hidden_layers",
            "biases": "gradient_for_the_hidden_layers",
            "V": "gradient_for_the_last_layer",
            "c": "gradient_for_the_last_layer",
        },
        lesson=NEW_ARCHITECTURE,
        slips=[
            Slip(
                "skip_path_forgotten",
                "The skip left out of the backward pass",
                "Your forward pass has the skips, but nothing seems to come back along them.",
                gives=skips_through_slope(0),
            ),
            Slip(
                "skip_carries_delta",
                "δ sent back along a skip",
                "What you send back along each skip seems to have been through σ′. Does the skip go through σ?",
                gives=skips_through_slope(1),
            ),
        ],
    ),
    Gradient(
        "tied_backprop",
        cases=tied_cases,
        loss=lambda W, b, c, x, sigma: plain_loss([W, W.T], [b, c], x, x, sigma),
        wrt={"W": "weight_gradient", "b": "bias_gradient", "c": "bias_gradient"},
        lesson=NEW_ARCHITECTURE,
        slips=[one_use(lambda moved, W: [moved, W.T], "encode"), one_use(lambda moved, W: [W, moved.T], "decode")],
    ),
    Gradient("input_gradient", cases=network_cases, loss=plain_loss, wrt={"x": "input_gradient"}, lesson=LAYER_BEFORE),
]

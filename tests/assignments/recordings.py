"""How the curves in problem set 3 were made. The recipes give its answers away, so only the curves are shipped.

`python -m tests.assignments.recordings` writes them again.
"""

import json
from pathlib import Path

import numpy as np

import backprop_course as bp
from backprop_course.checks.exercises import exposing, suspects
from backprop_course.checks.numerical import leaves

RUNS = {  # the hidden activation, τ, and the starting value of every hidden bias
    "A": ("tanh", 0.3, 0),
    "B": ("relu", 0.005, -1.2),
    "C": ("relu", 2e-5, 0),
    "D": ("tanh", 0.003, 4),
    "E": ("relu", 0.03, 0),
    "F": ("tanh", 3e-7, 0),
}


def run(activation, tau, bias):
    data, rng = bp.datasets.circles(n=100, test_fraction=0), np.random.default_rng(0)
    X, Y = data.X_train, data.Y_train
    net = bp.Network.random([2, 8, 8, 1], activation, "linear")
    net = bp.Network(net.weights, [net.b[1] + bias, net.b[2] + bias, net.b[3]], activation, "linear")
    curves = {"loss": [], "first_delta": [], "last_delta": []}
    for _ in range(16):
        delta = bp.backprop(net, X, Y).delta
        curves["loss"].append(bp.mean_loss(net, X, Y))
        curves["first_delta"].append(np.median(np.linalg.norm(delta[1], axis=1)))
        curves["last_delta"].append(np.median(np.linalg.norm(delta[3], axis=1)))
        net = bp.sgd(net, X, Y, tau, epochs=1, seed=rng).network
    return {name: rounded(curve) for name, curve in curves.items()}


def faulty_cases():
    """For each suspect, a case on which its fault shows, and a step size."""
    normal, act = np.random.default_rng(3).normal, bp.ACTIVATIONS
    rows = {"params": {"U": normal(size=(2, 5)), "V": normal(size=(5, 2))}, "X": normal(size=(3, 2))}
    layers = [normal(size=shape) for shape in ((3, 3), (3, 4), (2, 4))]
    words = {"table": normal(size=(4, 3)), "v": normal(size=3), "words": [0, 2, 0, 1], "y": 0.9}
    packed = {"theta": np.array([4.0, 0.5, 0.1, 0.3, 0.2, 0.4]), "x": np.array([3.0, 1.0]), "y": 0.0}
    return {
        "rows": (rows | {"Y": normal(size=(3, 2)), "sigma": act["tanh"]}, 0.2),
        "stack": ({"layers": layers, "x": normal(size=2), "y": normal(size=2), "sigma": act["tanh"]}, 0.005),
        "words": (words | {"sigma": act["logistic"]}, 1.0),
        "packed": (packed | {"sigma": act["relu"]}, 0.0005),
    }


def descend(name, case, tau):
    suspect, losses = exposing.SUSPECTS[name], []
    for _ in range(41):
        losses.append(suspect.loss(**case))
        gradients = suspect.gradients(**case, sigma_prime=case["sigma"].derivative)
        for array, gradient in zip(leaves([case[key] for key in suspect.learned]), leaves(gradients)):
            array -= tau * gradient
    return rounded(losses)


def rounded(curve):
    return [float(f"{value:.3g}") for value in curve]


def record():
    return {
        "suspects": {name: descend(name, *recipe) for name, recipe in faulty_cases().items()},
        "runs": {name: run(*recipe) for name, recipe in RUNS.items()},
    }


if __name__ == "__main__":
    Path(suspects.__file__).with_name("recorded.json").write_text(json.dumps(record()) + "\n", encoding="utf-8")

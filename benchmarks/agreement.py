"""Our gradients against PyTorch's autograd, for every activation and loss at depths 1 to 6. Exits 1 past 1e-10."""

import re
import sys
from itertools import product
from pathlib import Path

import nbformat
import numpy as np
import torch

import backprop_course as bp

SIGMAS = {"linear": torch.nn.Identity(), "relu": torch.relu, "tanh": torch.tanh, "logistic": torch.sigmoid}
LOSSES = {"squared_error": torch.nn.functional.mse_loss, "cross_entropy": torch.nn.functional.binary_cross_entropy}


def autograd(net, X, Y, loss):
    weights, biases = ([torch.tensor(p, requires_grad=True) for p in ps] for ps in (net.weights, net.biases))
    a = torch.tensor(X)
    for W, b, sigma in zip(weights, biases, net.sigma.values()):
        a = SIGMAS[sigma.name](a @ W.T + b)
    (LOSSES[loss](a, torch.tensor(Y), reduction="sum") / len(X)).backward()
    return [p.grad.numpy() for p in weights + biases]


def differences(activation, loss):
    for depth, n, seed in product(range(1, 7), (1, 9), range(10)):
        rng = np.random.default_rng([depth, seed])
        sizes = rng.integers(1, 9, depth + 1)
        weights = bp.Network.random(sizes, activation, seed=rng).weights
        biases = [rng.normal(0, 0.5, m) for m in sizes[1:]]
        net = bp.Network(weights, biases, activation, "logistic" if loss == "cross_entropy" else None)
        X, Y = rng.normal(size=(n, sizes[0])), rng.uniform(size=(n, sizes[-1]))
        grads = bp.backprop(net, X, Y, loss) if n > 1 else bp.backprop(net, X[0], Y[0], loss)
        for ours, theirs in zip(grads.weights + grads.biases, autograd(net, X, Y, loss), strict=True):
            yield np.abs(ours - theirs).max()


def lesson_10():
    """The lesson's PyTorch listing, run as printed, against one step of `bp.sgd`."""
    lesson = nbformat.read(Path(__file__).parents[1] / "notebooks/10_beyond.ipynb", as_version=4)
    listing = re.search(r"```python\n(model = nn.*?)```", "\n".join(c.source for c in lesson.cells), re.DOTALL)[1]
    set_up, step = listing.split("\n\n")
    torch.set_default_dtype(torch.float64)
    scope = {"torch": torch, "nn": torch.nn, "tau": 0.5, "x": torch.randn(3), "y": torch.rand(2)}
    exec(set_up, scope)
    arrays = [p.detach().numpy() for p in scope["model"].parameters()]  # views, which the step changes
    net = bp.sgd(bp.Network(arrays[::2], arrays[1::2]), [scope["x"].numpy()], [scope["y"].numpy()], 0.5, 1).network
    exec(step, scope)
    return max(np.abs(u - v).max() for u, v in zip(net.weights + net.biases, arrays[::2] + arrays[1::2]))


if __name__ == "__main__":
    worst = {case: np.max(list(differences(*case))) for case in product(SIGMAS, LOSSES)}
    worst["logistic", "lesson 10's listing"] = lesson_10()
    print("| Activation | Loss | Largest difference |\n|---|---|---|")
    for (activation, loss), difference in worst.items():
        print(f"| {activation} | {loss} | {difference:.1e} |")
    sys.exit(not all(difference < 1e-10 for difference in worst.values()))

"""Accuracy and time on the digits, and on Fashion-MNIST if its folder is named.

python benchmarks/accuracy.py [FASHION_FOLDER]
"""

import math
import sys
from time import perf_counter

import numpy as np

import backprop_course as bp

# Fashion-MNIST's candidate settings, as (τ at the start, what the centred pixels are divided by).
CANDIDATES = [(1.0, 1.0), (2.0, 1.0), (0.5, 0.3), (1.0, 0.5)]


def digits_run(data, seed):
    """The lecture's algorithm: logistic throughout, squared error, one sample a step, a constant τ."""
    run = bp.sgd(bp.Network.random([64, 32, 10], seed=seed), data.X_train, data.Y_train, 0.5, 30, seed=seed)
    return bp.accuracy(run.network, data.X_test, data.Y_test)


def fashion_run(data, seed, tau, spread, epochs=16, batch_size=64):
    """784-256-10, ReLU with a logistic output, squared error, float32, and τ falling in a line to zero."""
    centre, steps = data.X_train.mean(axis=0), epochs * math.ceil(len(data.X_train) / batch_size)
    net = bp.Network.random([784, 256, 10], "relu", "logistic", seed, dtype=np.float32)
    X = (data.X_train - centre) / spread
    run = bp.sgd(net, X, data.Y_train, lambda t: tau * (1 - (t - 1) / steps), epochs, batch_size, seed, progress=False)
    return bp.accuracy(run.network, (data.X_test - centre) / spread, data.Y_test)


def report(name, seeds, run):
    scores, times = [], []
    for seed in range(seeds):
        start = perf_counter()
        scores.append(run(seed))
        times.append(perf_counter() - start)
    print(f"| {name} | {np.mean(scores):.2%} | {min(scores):.2%} to {max(scores):.2%} | {max(times):.1f} |")


if __name__ == "__main__":
    print("| Data | Mean test accuracy | Range | Slowest run, s |\n|---|---|---|---|")
    digits = bp.datasets.digits()
    report("Digits, 5 seeds", 5, lambda seed: digits_run(digits, seed))
    if len(sys.argv) > 1:
        fashion = bp.datasets.fashion_mnist(sys.argv[1])
        validation = bp.datasets.split(fashion.X_train, fashion.Y_train, test_fraction=1 / 6)
        best = max(CANDIDATES, key=lambda settings: fashion_run(validation, 0, *settings))  # blind to the test set
        report(f"Fashion-MNIST, 3 seeds, settings {best}", 3, lambda seed: fashion_run(fashion, seed, *best))

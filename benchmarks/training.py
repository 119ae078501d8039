"""Training speed beside a textbook loop, scikit-learn, PyTorch and JAX, and a sweep beside separate runs.

Needs the `benchmarks` extra. Every figure is the best of five interleaved rounds, after a warm-up.
"""

from time import perf_counter

import numpy as np
import peers
from threadpoolctl import threadpool_limits

import backprop_course as bp

TUNED = [(2, 8, 8, 1), (64, 32, 10), (784, 100, 10)]
NOT_TUNED = [(5, 1), (13, 7, 21, 4, 9, 3), (200, 300, 50, 20)]
PEERS = {
    "textbook loop": peers.textbook,
    "scikit-learn": peers.scikit_learn,
    "PyTorch": peers.pytorch,
    "JAX": peers.jax_scan,
}


def timed(run):
    start = perf_counter()
    result = run()
    return perf_counter() - start, result


def best_times(runs, rounds=5):
    times = [[timed(run)[0] for run in runs.values()] for _ in range(rounds)]
    return dict(zip(runs, np.min(times, axis=0)))


def problem(sizes, n):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(n, sizes[0]))
    return bp.Network.random(sizes, "tanh", "linear"), X, bp.Network.random(sizes, "tanh", seed=rng).predict(X)


def against_peers(batch_size, n, epochs):
    print(f"\nBatches of {batch_size}; {n} samples, {epochs} epochs. A ratio is the peer's time over ours.\n")
    print("| Network | Ours, µs a step |", " | ".join(PEERS), "| JAX's compile, s |\n" + "|---" * 7 + "|")
    for sizes in TUNED + NOT_TUNED:
        work = (*problem(sizes, n), 0.001, epochs, batch_size)
        runs = {name: make(*work) for name, make in {"ours": peers.ours, **PEERS}.items()}
        first = {name: timed(run) for name, run in runs.items()}
        for name in ("textbook loop", "PyTorch", "JAX"):  # the same work must give the same weights
            for theirs, W in zip(first[name][1][0], first["ours"][1][0], strict=True):
                np.testing.assert_allclose(theirs, W, atol=1e-9, err_msg=name)
        best = best_times(runs)
        ratios = " | ".join(f"{best[name] / best['ours']:.2f}×" for name in PEERS)
        step = best["ours"] / (epochs * n / batch_size) * 1e6
        print(f"| {'-'.join(map(str, sizes))} | {step:.1f} | {ratios} | {first['JAX'][0] - best['JAX']:.2f} |")


def sweeps():
    print("\nA sweep of 32 values of τ, one sample a step; 200 samples, 10 epochs.\n")
    print("| Network | Sweep, s | 32 separate runs, s | Ratio |\n" + "|---" * 4 + "|")
    taus = np.geomspace(1e-5, 1e-2, 32)
    for sizes in [*TUNED[:2], *NOT_TUNED[:2]]:
        work = problem(sizes, 200)
        together, apart = best_times(
            {
                "sweep": lambda work=work: bp.sweep(*work, taus, epochs=10),
                "separate": lambda work=work: [bp.sgd(*work, tau, epochs=10) for tau in taus],
            }
        ).values()
        print(f"| {'-'.join(map(str, sizes))} | {together:.3f} | {apart:.3f} | {apart / together:.1f}× |")


if __name__ == "__main__":
    import sklearn.neural_network  # noqa: F401  (loads its BLAS, so that the limit below reaches it)
    import torch

    torch.set_num_threads(1)
    with threadpool_limits(1):  # at these sizes a second thread slows more than it helps
        against_peers(batch_size=1, n=640, epochs=3)
        against_peers(batch_size=32, n=1600, epochs=5)
        sweeps()

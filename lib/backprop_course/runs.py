"""The record of a training run: its loss curves, its network, and why it ended."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from .arguments import Array
from .network import Network
from .propagation import Layers

Tau: TypeAlias = float | Callable[[int], float]  # a constant, or a schedule τ(t) for t = 1, 2, …

BLOW_UP = 1e8  # a run has diverged once its loss has grown by this factor, or a number is no longer finite


@dataclass(frozen=True)
class Run:
    """The trained network, and the mean loss before training and after each epoch.

    A run that `diverged` ends at its last sound epoch. One that `converged` was ended by the stopping rule.
    """

    network: Network
    tau: Tau
    losses: Array = field(repr=False)
    held_out_losses: Array | None = field(repr=False)
    diverged: bool
    converged: bool


class History:
    """Follows one run, or a stack of runs, epoch by epoch. Each run ends by itself and is then left as it was.

    `losses` always has one row for the training set, and a second if there is a held-out set.
    """

    def __init__(self, net: Network, taus: list[Tau], tolerance: float | None, losses: Array) -> None:
        self.net, self.taus, self.tolerance = net, taus, tolerance
        self.curves = [losses.reshape(-1, len(taus))]
        self.kept = np.tile(self._flatten(net.W, net.bias_columns(), runs=1), (len(taus), 1))
        self.epochs = np.zeros(len(taus), dtype=int)
        self.diverged = np.zeros(len(taus), dtype=bool)
        self.converged = np.zeros(len(taus), dtype=bool)

    @property
    def ended(self) -> Array:
        return self.diverged | self.converged

    def record(self, W: Layers, b: Layers, losses: Array) -> None:
        """Note the state after an epoch."""
        self.curves.append(losses.reshape(-1, len(self.taus)))
        now = self._flatten(W, b, runs=len(self.taus))
        sound = np.isfinite(now).all(axis=1) & (self.curves[-1][0] < BLOW_UP * (1 + self.curves[0][0]))
        self.diverged |= ~sound & ~self.ended
        going = ~self.ended
        if self.tolerance is not None:  # the lecture's rule: until W and b stop changing
            self.converged |= going & (np.abs(now - self.kept).max(axis=1) <= self.tolerance)
        self.kept[going] = now[going]
        self.epochs += going

    def runs(self) -> list[Run]:
        """One Run for each τ."""
        curves = np.array(self.curves, dtype=np.float64)
        runs = []
        for k, tau in enumerate(self.taus):
            losses, *held_out = curves[: self.epochs[k] + 1, :, k].T.copy()
            ending = bool(self.diverged[k]), bool(self.converged[k])
            runs.append(Run(self._network(self.kept[k]), tau, losses, held_out[0] if held_out else None, *ending))
        return runs

    @staticmethod
    def _flatten(W: Layers, b: Layers, runs: int) -> Array:
        return np.concatenate([array.reshape(runs, -1) for array in (*W.values(), *b.values())], axis=1)

    def _network(self, flat: Array) -> Network:
        net, start, arrays = self.net, 0, []
        for like in net.weights + net.biases:
            arrays.append(flat[start : start + like.size].reshape(like.shape))
            start += like.size
        return Network(arrays[: net.L], arrays[net.L :], net.activation, net.output_activation)

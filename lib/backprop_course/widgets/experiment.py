"""What the playground trains: a network on some features of a data set, an epoch at a time."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..arguments import Array
from ..datasets import Dataset
from ..network import Network
from ..plots.maps import Region
from ..propagation import backprop, mean_loss
from ..runs import BLOW_UP
from ..training import epoch_order, sgd

# backprop(weights, biases, x, y, sigma, sigma_prime) -> (grad_weights, grad_biases), as in the exercise
Backprop: TypeAlias = Callable[..., Any]

FEATURES: dict[str, tuple[str, Callable[[Array, Array], Array]]] = {
    "x1": ("x₁", lambda x1, x2: x1),
    "x2": ("x₂", lambda x1, x2: x2),
    "x1^2": ("x₁²", lambda x1, x2: x1**2),
    "x2^2": ("x₂²", lambda x1, x2: x2**2),
    "x1*x2": ("x₁x₂", lambda x1, x2: x1 * x2),
    "sin(x1)": ("sin πx₁", lambda x1, x2: np.sin(np.pi * x1)),
    "sin(x2)": ("sin πx₂", lambda x1, x2: np.sin(np.pi * x2)),
}


def featured(X: Array, features: Sequence[str]) -> Array:
    """The network's inputs for these samples."""
    return np.column_stack([FEATURES[name][1](X[:, 0], X[:, -1]) for name in features])


class Experiment:
    """`losses` and `test_losses` have an entry for the start and for each epoch. A run that diverges stops short."""

    def __init__(self, net: Network, data: Dataset, features: Sequence[str], loss: str, seed: int) -> None:
        self.net, self.data, self.features, self.loss = net, data, features, loss
        self.X, self.Y = featured(data.X_train, features), data.Y_train
        self.region = Region.around(np.vstack([data.X_train, data.X_test]), np.vstack([data.Y_train, data.Y_test]))
        self.losses: list[float] = []
        self.test_losses: list[float] = []
        self.diverged = False
        self._rng = np.random.default_rng(seed)
        self._record(mean_loss(net, self.X, self.Y, loss))

    @property
    def epoch(self) -> int:
        return len(self.losses) - 1

    def advance(self, tau: float, batch_size: int, own: Backprop | None) -> None:
        """One more epoch, with the library's gradients or with those of the user's `own` backprop."""
        if self.diverged:
            return
        if own is None:
            run = sgd(self.net, self.X, self.Y, tau, 1, batch_size, self._rng, loss=self.loss, progress=False)
            net = None if run.diverged else run.network
        else:
            net = self._epoch_with(own, tau, batch_size)
        if net is not None and (loss := mean_loss(net, self.X, self.Y, self.loss)) < BLOW_UP * (1 + self.losses[0]):
            self.net = net
            self._record(loss)
        else:
            self.diverged = True

    def _record(self, loss: float) -> None:
        self.losses.append(loss)
        if len(self.data.X_test):
            X = featured(self.data.X_test, self.features)
            self.test_losses.append(mean_loss(self.net, X, self.data.Y_test, self.loss))

    def _epoch_with(self, own: Backprop, tau: float, batch_size: int) -> Network | None:
        """The same samples in the same order as `sgd`, so a right backprop gives the same run. None if it blows up."""
        L, arrays = self.net.L, self.net.weights + self.net.biases
        order = epoch_order(len(self.X), "shuffle", self._rng)
        for start in range(0, len(order), batch_size):
            batch = [self._ask(own, arrays, i) for i in order[start : start + batch_size]]
            arrays = [array - tau / len(batch) * sum(grads) for array, grads in zip(arrays, zip(*batch))]
            if not all(np.isfinite(array).all() for array in arrays):
                return None
        return Network(arrays[:L], arrays[L:], self.net.activation)

    def _ask(self, own: Backprop, arrays: list[Array], i: int) -> list[Array]:
        """Sample i's gradients from the user's function, which gets copies and so can spoil nothing."""
        L, sigma, copies = self.net.L, self.net.activation, [array.copy() for array in arrays]
        answer = own(copies[:L], copies[L:], self.X[i].copy(), self.Y[i].copy(), sigma.function, sigma.derivative)
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise TypeError(f"your backprop must return (grad_weights, grad_biases); it returned {answer!r:.60}")
        if not all(hasattr(part, "__len__") and len(part) == L for part in answer):
            raise ValueError(f"your backprop must return two lists, each with one array for each of the {L} layers")
        grads = [np.asarray(gradient) for part in answer for gradient in part]
        for n, (gradient, like) in enumerate(zip(grads, arrays)):
            if gradient.shape != like.shape and (n < L or gradient.shape != (len(like), 1)):
                raise ValueError(
                    f"your backprop's {'weight' if n < L else 'bias'} gradient for layer {n % L + 1} "
                    f"must have shape {like.shape}; it has shape {gradient.shape}"
                )
        return [gradient.reshape(like.shape).astype(float) for gradient, like in zip(grads, arrays)]

    def wrong_layers(self, own: Backprop) -> list[int]:
        """The layers in which the user's gradient for one of a few samples is not the library's."""
        wrong = set()
        for i in range(min(3, len(self.X))):
            right, theirs = (
                backprop(self.net, self.X[i], self.Y[i]),
                self._ask(own, self.net.weights + self.net.biases, i),
            )
            for n, (expected, given) in enumerate(zip(right.weights + right.biases, theirs)):
                if not np.linalg.norm(given - expected) <= 1e-3 * np.linalg.norm(expected) + 1e-6:
                    wrong.add(n % self.net.L + 1)
        return sorted(wrong)

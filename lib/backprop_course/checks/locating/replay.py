"""Replaying a training run, to learn which samples it took without dictating how it shuffles.

Each step passes its z^(1) to σ′. So from known parameters we can tell which sample came next, take that step
ourselves, and go on. A replay counts only if it ends at the parameters that the student returned.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from ...arguments import Array
from ..numerical import TOLERANCE, close, flat, norm
from ..running.probes import SIGMA_NAMES, SLOPE_NAMES, passed_to
from ..running.student import Call
from .problem import Problem, numbered

_MOST_TRIES = 600
Gradients = tuple[list[Array], list[Array]]


class State(NamedTuple):
    """The parameters after `order` has been gone through. `carried` is for a rule that remembers gradients."""

    weights: list[Array]
    biases: list[Array]
    order: tuple[int, ...] = ()
    carried: Gradients | None = None

    @property
    def values(self) -> Array:
        return np.concatenate([array.ravel() for array in (*self.weights, *self.biases)])


@dataclass(frozen=True)
class Run:
    """One call of a training loop. `start` has its first sample, and `end` the parameters returned, end to end."""

    call: Call
    start: Problem
    X: Array
    Y: Array
    end: Array
    losses: Array | None

    @property
    def tau(self) -> float:
        return float(self.call.case["tau"])

    @property
    def epochs(self) -> int:
        return int(self.call.case["epochs"])

    @cached_property
    def first(self) -> State:
        return State(list(self.start.W.values()), list(self.start.b.values()))

    def at(self, state: State, i: int, j: int | None = None) -> Problem:
        """The problem of input i and target j (normally i), at these parameters."""
        W, b = numbered(state.weights), numbered(state.biases)
        return replace(self.start, W=W, b=b, x=self.X[i], y=self.Y[i if j is None else j])

    def misses(self, state: State, bare: bool = False) -> Array:
        """ŷ − y for every sample, or z^(L) − y if `bare`."""
        A = Z = self.X
        for W, b, sigma in zip(state.weights, state.biases, self.start.sigma.values()):
            A = sigma(Z := A @ W.T + b)
        return np.asarray((Z if bare else A) - self.Y)

    def ends_at(self, state: State) -> bool:
        start = self.first.values
        return self.end.shape == start.shape and close(self.end - start, state.values - start, 2e-6 * norm(start))


Rule = Callable[[Run, State, int], Iterable[State]]  # the states that a step on sample i may lead to


def replay(run: Run, rule: Rule) -> list[State] | None:
    """The states, from first to last, by which this rule leads to what the student returned."""
    stream = flat(passed_to(run.call, SLOPE_NAMES) or passed_to(run.call, SIGMA_NAMES))
    pending, tries = [([run.first], 0)], 0
    longest: list[State] = []
    while pending and (tries := tries + 1) < _MOST_TRIES:
        path, position = pending.pop()
        if run.ends_at(path[-1]):  # a step too small to show may still follow, so a short path is not final
            longest = max(longest, path, key=len)
            if len(path) > len(run.X) * run.epochs:
                break
        first_node = run.X @ path[-1].weights[0][0] + path[-1].biases[0][0]
        matches = np.abs(stream[position:, None] - first_node) <= TOLERANCE / 10 * (1 + np.abs(first_node))
        earliest = {int(i): position + int(place) + 1 for place, i in np.argwhere(matches)[::-1]}
        for i in sorted(earliest, key=earliest.__getitem__, reverse=True):
            order = (*path[-1].order, i)
            pending += [([*path, state._replace(order=order)], earliest[i]) for state in rule(run, path[-1], i)]
    return longest or None


def sgd(run: Run, state: State, i: int) -> Iterator[State]:
    yield State(*run.at(state, i).stepped(run.tau))


def _any_target(run: Run, state: State, i: int) -> Iterator[State]:
    return (State(*run.at(state, i, j).stepped(run.tau)) for j in range(len(run.Y)))


def _other_tau(run: Run, state: State, i: int) -> Iterator[State]:
    n, t = len(run.X), len(state.order)
    for divisor in {n, t + 1, t // n + 1, run.epochs, *(decay ** -(t // n) for decay in (0.5, 0.9, 0.95, 0.99))}:
        yield State(*run.at(state, i).stepped(run.tau / divisor))


def _plus(one: Gradients, other: Gradients, times: float = 1.0) -> Gradients:
    weights, biases = ([u + times * v for u, v in zip(*pair)] for pair in zip(one, other))
    return weights, biases


def _moved(state: State, gradients: Gradients, tau: float) -> State:
    return State(*_plus((state.weights, state.biases), gradients, -tau), carried=gradients)


def _piling_up(run: Run, state: State, i: int) -> Iterator[State]:
    new = run.at(state, i).truth
    if state.carried is None or len(state.order) % len(run.X) == 0:
        yield _moved(state, new, run.tau)
    if state.carried:
        yield _moved(state, _plus(new, state.carried), run.tau)


WRONG_RULES: dict[str, Rule] = {
    "tau_changes": _other_tau,
    "gradient_accumulates": _piling_up,
    "targets_mismatched": _any_target,
}


def in_batches(run: Run, divisor: int, fresh: bool = True) -> list[State]:
    """The state after each epoch, if an epoch is one step on the summed gradients, divided by `divisor`."""
    path = [run.first]
    for _ in range(run.epochs):
        each = [run.at(path[-1] if fresh else run.first, i).truth for i in range(len(run.X))]
        path.append(_moved(path[-1], reduce(_plus, each), run.tau / divisor))
    return path

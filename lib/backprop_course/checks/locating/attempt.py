"""One call of an answer, set beside the problem that it was given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arguments import Array
from ..numerical import TOLERANCE, close, flat
from ..running.probes import SIGMA_NAMES, SLOPE_NAMES, passed_to
from ..running.student import Call
from .problem import Problem, numbered


@dataclass(frozen=True, eq=False)
class Attempt:
    """The gradients that the call returned, by layer number. None stands for one that cannot be read."""

    problem: Problem
    call: Call
    grad_W: dict[int, Array | None]
    grad_b: dict[int, Array | None]

    @cached_property
    def activated(self) -> Array:
        """Every number that went through σ."""
        return flat(passed_to(self.call, SIGMA_NAMES))

    @cached_property
    def sloped(self) -> Array:
        """Every number that went through σ′."""
        return flat(passed_to(self.call, SLOPE_NAMES))

    @property
    def gradients(self) -> list[Array | None]:
        return [*self.grad_W.values(), *self.grad_b.values()]

    @cached_property
    def right(self) -> bool:
        weights, biases = self.problem.truth
        return all(map(close, self.gradients, [*weights, *biases]))

    @property
    def misshapen(self) -> bool:
        parameters = [*self.problem.W.values(), *self.problem.b.values()]
        return any(got is None or got.shape != like.shape for got, like in zip(self.gradients, parameters))

    def reversed(self) -> Attempt:
        grad_W, grad_b = (numbered(reversed(part.values())) for part in (self.grad_W, self.grad_b))
        return Attempt(self.problem, self.call, grad_W, grad_b)

    @property
    def finite(self) -> bool:
        return all(got is None or np.isfinite(got).all() for got in self.gradients)


def among(values: Array, pool: Array) -> bool:
    """Whether each of the values is in the pool, to float32's precision."""
    if not pool.size:
        return False
    return bool((np.nanmin(np.abs(values[:, None] - pool), axis=1) <= TOLERANCE / 5 * (1 + np.abs(values))).all())

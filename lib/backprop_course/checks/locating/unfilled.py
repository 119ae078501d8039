"""Layers that get no gradient though they should, and frozen layers that get one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arguments import Array
from .. import draw
from ..exercise import describe
from ..numerical import close
from ..report import Finding, named
from .forward import Attempt


class Gaps(NamedTuple):
    """The `layers` whose gradients say nothing about any equation, and the steps that therefore stay `unsure`."""

    layers: set[tuple[Attempt, int]]
    findings: list[Finding]
    unsure: tuple[str, ...] = ()


def unfilled(attempts: Sequence[Attempt]) -> Gaps:
    blank = [(a, l) for a in attempts for l in a.problem.backwards if l not in a.problem.frozen and _is_blank(a, l)]
    thawed = [(a, l) for a in attempts for l in sorted(a.problem.frozen) if not _is_zero(a, l)]
    if thawed:
        attempt, l = thawed[0]
        where = f"Layer {l} of {describe(attempt.call.case)} is frozen, but its gradients are not arrays of zeros."
        return Gaps({(a, l) for a, l in blank if a.problem.frozen}, [named("frozen", "frozen_ignored", where, l)])
    # Under ReLU or a linear σ a wrong equation can give zeros by itself, so only the other cases count.
    telling = [(a, l) for a, l in blank if draw.name_of(a.problem.sigma[l]) not in ("relu", "linear")]
    if len({a for a, _ in telling}) < 2 or len(blank) == sum(a.problem.L - len(a.problem.frozen) for a in attempts):
        return Gaps(set(), [])
    attempt, l = telling[0]
    where = f"Layer {l} of {describe(attempt.call.case)} gets no gradient."
    if all(a.problem.frozen for a, _ in telling):
        return Gaps(set(blank), [named("frozen", "frozen_blocks_delta", where, l)])
    all_but_two = {(a, l) for a in attempts for l in range(1, a.problem.L - 1)}
    mistake = "loop_direction" if set(blank) == all_but_two else "layer_skipped"
    step = "hidden_delta" if l < attempt.problem.L else "weight_gradient"
    return Gaps(set(blank), [named(step, mistake, where, l)])


def _is_zero(attempt: Attempt, l: int) -> bool:
    W, b = attempt.problem.W[l], attempt.problem.b[l]
    return close(attempt.grad_W[l], np.zeros(W.shape)) and close(attempt.grad_b[l], np.zeros(b.shape))


def _is_blank(attempt: Attempt, l: int) -> bool:
    """Whether both gradients are still what a list of them starts as: None, zeros or a copy of the parameters."""

    def untouched(grad: Array | None, parameter: Array) -> bool:
        return grad is None or not grad.any() or close(grad, parameter)

    return untouched(attempt.grad_W[l], attempt.problem.W[l]) and untouched(attempt.grad_b[l], attempt.problem.b[l])

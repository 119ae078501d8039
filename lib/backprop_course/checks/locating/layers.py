"""Mistakes in the loop over layers, not in any equation: a layer skipped, the wrong direction, freezing ignored."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arguments import Array
from .. import draw
from ..cases import describe
from ..numerical import close, factor
from ..report import Finding, named
from .attempt import Attempt, among
from .problem import Problem

# The layers that a wrong loop visits, in order, and what is seen of it.
_VISITS: list[tuple[str, Callable[[int], range], str]] = [
    ("loop_direction", lambda L: range(1, L + 1), "Your backward pass seems to begin at the first layer"),
    ("layer_skipped", lambda L: range(L - 1, 0, -1), "Your backward pass seems to leave out the last layer"),
]


class Gaps(NamedTuple):
    """The `layers` whose gradients say nothing about any equation, and why."""

    layers: set[tuple[Attempt, int]]
    findings: list[Finding]


def all_empty(attempts: Sequence[Attempt]) -> Finding | None:
    if any(grad is not None and grad.any() for attempt in attempts for grad in attempt.gradients):
        return None
    return Finding("output_delta", "Every gradient comes back empty or all zeros. Is the last δ computed, and used?")


def misordered(attempts: Sequence[Attempt]) -> Finding | None:
    """A loop that does the right things to the wrong layers. It can run only where the layers are equally wide."""
    square = [a for a in attempts if a.problem.L > 1 and not a.problem.uneven]
    for part, (step, field) in enumerate((("weight_gradient", "grad_W"), ("bias_gradient", "grad_b"))):
        if square and all(
            _all_alike(list(getattr(attempt, field).values()), attempt.problem.truth[part][-1]) for attempt in square
        ):
            return named(
                step,
                "one_array_for_all_layers",
                f"Every layer of {describe(square[0].call.case)} gets the same gradient.",
            )
    for mistake, visit, seen in _VISITS if square else ():
        if all(_returns_all(attempt, list(_deltas(attempt.problem, visit(attempt.problem.L)))) for attempt in square):
            return named("hidden_delta", mistake, f"{seen} of {describe(square[0].call.case)}.")
    return None


def _all_alike(grads: list[Array | None], last: Array) -> bool:
    """The last layer's gradient everywhere is left to the equations: that is a δ which is never brought up to date."""
    first = grads[0]
    return (
        first is not None
        and not close(first, last)
        and len(set(first.flat)) > 2
        and all(close(grad, first) for grad in grads)
    )


def _deltas(problem: Problem, visited: range) -> Iterator[Array]:
    incoming = problem.loss_slope(problem.true_pass)
    for l in visited:
        yield (delta := incoming * problem.slope[l](problem.true_pass.z[l]))
        incoming = problem.W[l].T @ delta


def _returns_all(attempt: Attempt, deltas: list[Array]) -> bool:
    returned = [grad for grad in attempt.grad_b.values() if grad is not None]
    return not attempt.right and all(any(factor(grad, delta) for grad in returned) for delta in deltas)


def gaps_in(attempts: Sequence[Attempt]) -> Gaps:
    """Layers that get no gradient though they should, and frozen layers that get one."""
    blank = [(a, l) for a in attempts for l in a.problem.backwards if l not in a.problem.frozen and _is_blank(a, l)]
    thawed = [(a, l) for a in attempts for l in sorted(a.problem.frozen) if not _is_zero(a, l)]
    if thawed:
        attempt, l = thawed[0]
        where = f"Layer {l} of {describe(attempt.call.case)} is frozen, but its gradients are not arrays of zeros."
        return Gaps(set(blank), [named("frozen", "frozen_ignored", where, l)])
    telling = [(a, l) for a, l in blank if not _may_vanish(a.problem, l)]
    # A fault in the loop shows on every deep network, or on those with frozen layers.
    deep = {a for a in attempts if a.problem.L > 2 and not _may_vanish(a.problem, 1)}
    showing = {a for a, _ in telling}
    if len(showing) < 2 or not (deep <= showing or any(a.problem.frozen for a in showing)):
        return Gaps(set(), [])
    if len(blank) == sum(a.problem.L - len(a.problem.frozen) for a in attempts):
        return Gaps(set(), [])
    attempt, l = telling[0]
    where = f"Layer {l} of {describe(attempt.call.case)} gets no gradient."
    if all(a.problem.frozen for a, _ in telling):
        return Gaps(set(blank), [named("frozen", "frozen_blocks_delta", where, l)])
    step = "hidden_delta" if l < attempt.problem.L else "weight_gradient"
    return Gaps(set(blank), [named(step, _why_blank(attempts, blank, telling), where, l)])


def _why_blank(
    attempts: Sequence[Attempt], blank: list[tuple[Attempt, int]], telling: list[tuple[Attempt, int]]
) -> str | None:
    """A loop that takes a layer's slope does visit it, and finds zeros where the next δ should be."""
    if all(among(a.problem.true_pass.z[l], a.sloped) for a, l in telling):
        for filled, mistake in ((2, "loop_direction"), (1, None)):
            if set(blank) == {(a, l) for a in attempts for l in range(1, a.problem.L - filled + 1)}:
                return mistake
    return "layer_skipped"


def _may_vanish(problem: Problem, l: int) -> bool:
    """Under ReLU or a linear σ, or past a layer of one node, a wrong equation can give zeros by itself."""
    return draw.name_of(problem.sigma[l]) in ("relu", "linear") or problem.narrow


def _is_zero(attempt: Attempt, l: int) -> bool:
    W, b = attempt.problem.W[l], attempt.problem.b[l]
    return close(attempt.grad_W[l], np.zeros(W.shape)) and close(attempt.grad_b[l], np.zeros(b.shape))


def _is_blank(attempt: Attempt, l: int) -> bool:
    """Whether both gradients are still what a list of them starts as: None, zeros or a copy of the parameters."""

    def untouched(grad: Array | None, parameter: Array) -> bool:
        return grad is None or not grad.any() or close(grad, parameter)

    return untouched(attempt.grad_W[l], attempt.problem.W[l]) and untouched(attempt.grad_b[l], attempt.problem.b[l])

"""Finding the rewrite of an equation that gives a student's numbers wherever they are wrong.

A name is given only when one rewrite, with at most one fitted constant, fits every wrong value in every case.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...arguments import Array
from ..numerical import TOLERANCE, close, factor, norm
from ..running.student import Case
from .rewrites import Candidate, Change, Equation
from .terms import ABSENT, Scene, Term

Explanation = tuple[Change, ...]

_COUNTS = {
    "outputs": "the number of outputs",
    "inputs": "the number of inputs",
    "width": "the layer's width",
    "width after": "the next layer's width",
    "width before": "the width of the layer before",
    "entries": "the number of entries",
    "layers": "the number of layers",
}
_FACTORS = {0.5: "missing_factor_2", 2.0: "extra_factor_2"}
_STEP_SIZES = (0.3, 0.2, 0.1, 0.05, 0.03, 0.01, 0.005, 0.001)
_FEWEST_NUMBERS = 3  # with fewer, a fitted constant could match by chance


@dataclass(frozen=True, eq=False)
class Observation:
    """What the student `got` (None if unreadable) where the equation, on the values in `scene`, gives `right`.

    `counts` are the sizes that a student might divide by. `slack` is the rounding error that `got` may carry.
    """

    case: Case
    scene: Scene
    got: Array | None
    right: Array
    counts: Mapping[str, int] = field(default_factory=dict)
    slack: float = 0.0

    @cached_property
    def wrong(self) -> bool:
        return not close(self.got, self.right, self.slack)


def explain(equation: Equation, observations: Sequence[Observation], pairs: bool = True) -> Explanation | None:
    """The fewest changes to the equation that account for the wrong observations, or None."""
    readable = [
        _Target(seen, seen.got) for seen in observations if seen.got is not None and np.isfinite(seen.got).all()
    ]
    wrong = [target for target in readable if target.seen.wrong]
    if not wrong:
        absent = all(seen.got is None for seen in observations if seen.wrong)
        return (Change("layer_skipped"),) if absent and readable and observations[0].scene.L > 1 else None
    if not any(target.square for target in wrong):  # zeros can come about in too many ways to guess at
        return _best(equation, [c for c in equation.singles if c.term.op == "zeros"], wrong, [])
    # The first target sifts the candidates, so it should be one where every symbol exists and little is zero.
    wrong.sort(key=lambda t: (not t.square, not 1 < t.seen.scene.l < t.seen.scene.L, -np.count_nonzero(t.got)))
    # The first or last layer often has a line of its own. A rewrite must hold wherever the same line would run.
    places = {target.place for target in wrong}
    right = [target for target in readable if not target.seen.wrong and target.place in places]
    found = (
        _axis_lost(wrong)
        or _best(equation, equation.singles, wrong, right)
        or _fitted(equation, wrong)
        or _broadcast(wrong)
    )
    return found or (_best(equation, equation.pairs, wrong, right) if pairs else None) or _rescaled(wrong)


class _Target:
    def __init__(self, seen: Observation, got: Array) -> None:
        self.seen, self.got, self.square = seen, got, float(np.vdot(got, got))
        self.place = (seen.scene.l == 1, min(seen.scene.L - seen.scene.l, 2))

    def ratio(self, term: Term) -> float | None:
        """got ÷ the term's value: None if they are not in proportion, NaN if it is absent, and inf if both are 0."""
        value = self.seen.scene.value(term)
        if value is ABSENT:
            return np.nan
        if not isinstance(value, (np.ndarray, np.floating)):
            return None
        if value.shape != self.got.shape and (value := _reshaped(value, self.got, self.seen.right)) is None:
            return None
        if not self.got.ndim:
            value = np.asarray(value)
        if self.square <= self.seen.slack**2:
            return None if norm(value) > self.seen.slack else np.inf
        if np.vdot(self.got, value) ** 2 < 0.99 * self.square * np.vdot(value, value):  # most end here, and quickly
            return None
        return factor(self.got, value, self.seen.slack)


def _reshaped(value: Any, got: Array, right: Array) -> Array | None:
    """The value as it would come back: a row or column read as flat, or spread over an array that it was stored in."""
    if got.ndim < 2 and value.size == got.size == max(value.shape, default=1):
        return np.asarray(value).reshape(got.shape)
    if (
        got.shape == right.shape
        and value.ndim <= got.ndim
        and all(n in (1, m) for n, m in zip(value.shape[::-1], got.shape[::-1]))
    ):
        return np.array(np.broadcast_to(value, got.shape))
    return np.full(got.shape, value.flat[0]) if got.size == 1 and value.size and not np.ptp(value) else None


def _best(
    equation: Equation, candidates: Sequence[Candidate], wrong: Sequence[_Target], right: Sequence[_Target]
) -> Explanation | None:
    best, least = None, math.inf
    for term, changes in candidates:
        ratios = _ratios(term, wrong)
        if ratios is None or any(target.ratio(term) is None for target in right):
            continue
        if (scale := _scale(equation, ratios, changes)) is None or not changes + scale:
            continue
        exact = _about(np.array([ratio for _, ratio in ratios]), 1.0)
        if exact or not changes:
            return changes + scale
        if (cost := len(changes) + max(1, len(scale))) < least:
            best, least = changes + scale, cost
    return best


def _ratios(term: Term, wrong: Sequence[_Target]) -> list[tuple[_Target, float]] | None:
    """The factor at each target that has one, if the term fits everywhere that it exists."""
    ratios: list[tuple[_Target, float]] = []
    absent = 0
    for target in wrong:
        if (ratio := target.ratio(term)) is None:
            return None
        absent += math.isnan(ratio)
        if math.isfinite(ratio):
            if ratios and not _related(*ratios[0], target, ratio):
                return None
            ratios.append((target, ratio))
    return ratios if 2 * absent <= len(wrong) else None


def _related(first: _Target, first_ratio: float, target: _Target, ratio: float) -> bool:
    """Whether two factors could follow one rule. Any two lone numbers are in proportion, so this saves much time."""
    counts = [size / target.seen.counts.get(name, size) for name, size in first.seen.counts.items() if size]
    quotient = ratio / first_ratio
    return any(
        math.isclose(quotient, c, rel_tol=1e-3) or math.isclose(quotient * c, 1, rel_tol=1e-3) for c in (1, *counts)
    )


def _scale(equation: Equation, ratios: Sequence[tuple[_Target, float]], changes: Explanation) -> Explanation | None:
    """What a factor between the student's values and a candidate's means, if it follows any rule."""
    factors = np.array([ratio for _, ratio in ratios])
    if _about(factors, 1.0):
        return ()
    if sum(np.count_nonzero(target.got) for target, _ in ratios) < _FEWEST_NUMBERS:
        return None
    if _about(factors, factors[0]):
        if any(change.loose for change in changes):
            return ()
        if equation.otherwise and (changes or not _about(factors, -1.0)):
            return (Change(equation.otherwise, "It is off by a constant factor."),) if not changes else ()
        return _constant(factors[0])
    for count, words in _COUNTS.items():
        sizes = np.array([target.seen.counts.get(count, np.nan) for target, _ in ratios])
        rest = factors * sizes
        if _about(rest, rest[0]):
            mean = Change("mean_instead_of_sum", f"Your values seem to be divided by {words}.")
            return (
                mean if count in equation.averaged else mean._replace(mistake="wrong_batch_scaling"),
                *_constant(rest[0]),
            )
        if _about(factors / sizes, factors[0] / sizes[0]):
            counted = Change("extra_factor", f"Your values seem to be multiplied by {words}.")
            return (counted, *_constant(factors[0] / sizes[0]))
    return None


def _about(values: Array | float, value: float) -> bool:
    return bool(np.all(np.abs(values - value) <= 10 * TOLERANCE * abs(value)))


def _constant(c: float) -> Explanation:
    sign = (Change("sign_flipped"),) if c < 0 else ()
    if _about(abs(c), 1.0):
        return sign
    for size, name in _FACTORS.items():
        if _about(abs(c), size):
            return (*sign, Change(name))
    seen = f"Your values are {c:.3g} times what they should be."
    stepped = any(_about(abs(c), size) for size in _STEP_SIZES)
    return (Change("step_size_in_gradient" if stepped else "constant_factor", seen),)


def _fitted(equation: Equation, wrong: Sequence[_Target]) -> Explanation | None:
    """Mistakes with a number of the student's own in them: a limit, a count of decimals, a coefficient."""
    if equation.otherwise or any(target.got.shape != target.seen.right.shape for target in wrong):
        return None
    got = np.concatenate([target.got.ravel() for target in wrong])
    right = np.concatenate([target.seen.right.ravel() for target in wrong])
    limit = np.abs(got).max()
    if limit and np.sum(np.abs(got) == limit) > 1 and close(got, np.clip(right, -limit, limit)):
        return (Change("gradient_clipped"),)
    if limit and any(np.abs(got - np.round(right, decimals)).max() < 1e-9 for decimals in range(7)):
        return (Change("gradient_rounded"),)
    if limit and close(got, np.trunc(right)):
        return (Change("integer_truncation"),)
    return next(_mixtures(equation, wrong, got, right), None)


def _mixtures(equation: Equation, wrong: Sequence[_Target], got: Array, right: Array) -> Iterator[Explanation]:
    """got = c · right + k · term, for each term that may be mixed in."""
    for term, name in equation.mixed_in:
        values = [target.seen.scene.value(term) for target in wrong]
        if got.size <= _FEWEST_NUMBERS or any(np.shape(v) != t.got.shape for v, t in zip(values, wrong)):
            continue
        extra = np.concatenate([np.ravel(value) for value in values])
        (c, k), *_ = np.linalg.lstsq(np.stack([right, extra], axis=1), got, rcond=None)
        if all(close(t.got, c * t.seen.right + k * v, t.seen.slack) for v, t in zip(values, wrong)):
            if name == "weight_decay_added" and _about(k, 1.0) and not _about(c, 1.0):
                yield (Change("returns_updated_weights"),)
            elif name == "weight_decay_added" and _about(k, 1.0):
                yield (Change("extra_term", "The parameters themselves seem to be added in."),)
            elif abs(c) > TOLERANCE:
                yield (Change(name), *_constant(c))


def _axis_lost(wrong: Sequence[_Target]) -> Explanation | None:
    if all(1 in t.seen.right.shape and close(t.got.ravel(), t.seen.right.ravel()) for t in wrong):
        return (Change("width_one_axis_lost"),)
    return None


def _broadcast(wrong: Sequence[_Target]) -> Explanation | None:
    widths = {len(t.seen.right) for t in wrong if t.seen.right.ndim == 1}
    if len(widths) > 2 and all(t.got.shape == 2 * t.seen.right.shape for t in wrong):
        return (Change("broadcast_column_vs_flat"),)
    return None


def _rescaled(wrong: Sequence[_Target]) -> Explanation | None:
    factors = [factor(target.got, target.seen.right) or 0.0 for target in wrong]
    telling = sum(np.count_nonzero(target.got) > 1 for target in wrong)
    return (Change("gradient_rescaled"),) if telling and min(factors) > 0 else None

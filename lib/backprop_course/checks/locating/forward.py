"""Recovering the forward pass of an answer that does not return it, from what it passes to σ and σ′."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arguments import Array
from ..exercise import describe
from ..naming import equations
from ..naming.rewrites import Candidate, Change
from ..naming.terms import ABSENT, Term
from ..numerical import TOLERANCE, factor, flat
from ..report import Finding, named
from ..running.probes import SIGMA_NAMES, SLOPE_NAMES, passed_to
from ..running.student import Call
from .problem import Pass, Problem, identity

_RIGHT_Z, _RIGHT_A = equations.PRE_ACTIVATION.term, equations.ACTIVATION.term
_SCOPES = {
    "all": lambda l, L: True,
    "hidden": lambda l, L: l < L,
    "last": lambda l, L: l == L,
    "first": lambda l, L: l == 1,
    "later": lambda l, L: l > 1,
}


@dataclass(frozen=True, eq=False)
class Attempt:
    """One call, with the gradients that it returned by layer number. None stands for one that cannot be read."""

    problem: Problem
    call: Call
    grad_W: dict[int, Array | None]
    grad_b: dict[int, Array | None]

    @cached_property
    def activated(self) -> Array:
        return flat(passed_to(self.call, SIGMA_NAMES))

    @cached_property
    def sloped(self) -> Array:
        return flat(passed_to(self.call, SLOPE_NAMES))

    def shows(self, l: int, z: Array) -> bool:
        """Whether this z^(l) reached σ or σ′. A layer with no σ can show nothing, and is given the benefit of doubt."""
        return self.problem.sigma[l] is identity or among(z, self.activated) or among(z, self.sloped)

    def feeds(self, l: int, a: Array) -> bool:
        """Whether the rows of the next layer's weight gradient are multiples of this a^(l)."""
        grad = self.grad_W.get(l + 1)
        if grad is None or grad.ndim != 2 or not grad.any():
            return True
        return factor(grad[np.abs(grad).sum(axis=1).argmax()], a) is not None


def among(values: Array, pool: Array) -> bool:
    if not pool.size:
        return False
    return bool((np.abs(values[:, None] - pool).min(axis=1) <= TOLERANCE / 5 * (1 + np.abs(values))).all())


class Forward(NamedTuple):
    """The student's forward pass in each case. Unless it is `sure`, later steps cannot be judged on it."""

    passes: list[Pass]
    findings: list[Finding]
    sure: bool = True
    output_is_bare: bool = False


class _Guess(NamedTuple):
    z: Term
    a: Term
    scope: str
    changes: tuple[Change, ...]


def recover(attempts: Sequence[Attempt]) -> Forward:
    """The true forward pass if the calls bear it out; otherwise the rewrite of it that they do."""
    truth = [attempt.problem.true_pass for attempt in attempts]
    astray = [(attempt, l) for attempt, own in zip(attempts, truth) if (l := first_astray(attempt, own))]
    if not astray:
        return _with_bare_output(attempts, Forward(truth, []))
    attempt, layer = astray[0]
    where = f"The forward pass first goes wrong at layer {layer} of {describe(attempt.call.case)}."
    if attempt.problem.L == 1 and "w" in attempt.call.case:
        where = f"The z that goes into σ is wrong for {describe(attempt.call.case)}."
    ordered = sorted(attempts, key=lambda other: other is not attempt)
    for guess in _guesses():
        passes = {}
        for other in ordered:
            if (own := _simulate(other, guess)) is None:
                break
            passes[other] = own
        else:
            findings = [named("forward", c.mistake, f"{where} {c.seen}".strip(), layer) for c in guess.changes]
            return _with_bare_output(attempts, Forward([passes[other] for other in attempts], findings))
    broadcast = any(np.ndim(z) == 2 and min(z.shape) > 1 for a in attempts for z in passed_to(a.call, SIGMA_NAMES))
    finding = named("forward", "broadcast_column_vs_flat" if broadcast else None, where, layer)
    return Forward([_as_passed(attempt) for attempt in attempts], [finding], sure=False)


def first_astray(attempt: Attempt, own: Pass) -> int | None:
    """The first layer of this pass that the call does not bear out."""
    return next((l for l in own.z if not _borne_out(attempt, l, own)), None)


def _borne_out(attempt: Attempt, l: int, own: Pass) -> bool:
    if attempt.activated.size:
        # The last z may have reached neither function; `_with_bare_output` looks into that.
        unseen = l == attempt.problem.L > 1 and np.unique(attempt.activated).size <= sum(
            map(len, own.z.values())
        ) - len(own.z[l])
        return attempt.shows(l, own.z[l]) or unseen
    if attempt.problem.L == 1:
        return True
    return attempt.feeds(l, own.a[l]) and (l == 1 or attempt.feeds(l - 1, own.a[l - 1]))


def _guesses() -> Iterator[_Guess]:
    z_rewrites, a_rewrites = equations.PRE_ACTIVATION.singles[1:], equations.ACTIVATION.singles[1:]
    usual_z, usual_a = z_rewrites[: len(equations.PRE_ACTIVATION.named)], a_rewrites[: len(equations.ACTIVATION.named)]

    def each(zs: Sequence[Candidate], activations: Sequence[Candidate], scope: str) -> Iterator[_Guess]:
        yield from (_Guess(_RIGHT_Z, term, scope, changes) for term, changes in activations)
        yield from (_Guess(term, _RIGHT_A, scope, changes) for term, changes in zs)

    yield from each(usual_z, usual_a, "all")
    yield _Guess(equations.SQUASHED_INPUT, _RIGHT_A, "first", (Change("activation_on_input"),))
    yield _Guess(equations.UNBIASED, equations.BIASED_AFTER, "all", (Change("forward_bias_misplaced"),))
    for scope in list(_SCOPES)[1:]:
        yield from each(usual_z, usual_a, scope)
    yield from each(z_rewrites[len(usual_z) :], a_rewrites[len(usual_a) :], "all")
    for z_term, z_changes in usual_z[:2]:
        yield from (_Guess(z_term, term, "all", z_changes + changes) for term, changes in usual_a)


def _simulate(attempt: Attempt, guess: _Guess) -> Pass | None:
    """The forward pass under this guess, unless the call contradicts it."""
    problem, own = attempt.problem, Pass({}, {0: attempt.problem.x})
    for l in problem.W:
        applies = _SCOPES[guess.scope](l, problem.L)
        for values, rewritten, right in ((own.z, guess.z, _RIGHT_Z), (own.a, guess.a, _RIGHT_A)):
            scene = problem.scene(l, own)
            value = scene.value(rewritten if applies else right)
            values[l] = scene.value(right) if value is ABSENT else value
            if np.shape(values[l]) != problem.b[l].shape:
                return None
        if not _borne_out(attempt, l, own):
            return None
    return own


def _with_bare_output(attempts: Sequence[Attempt], forward: Forward) -> Forward:
    """An answer that calls σ, but never on the last layer's z, leaves that z as it is or applies something else."""
    deep = [(attempt, own) for attempt, own in zip(attempts, forward.passes) if attempt.problem.L > 1]
    if not deep or not all(_skips_last(attempt, own) for attempt, own in deep):
        return forward
    problem = deep[0][0].problem
    where = f"The forward pass first goes wrong at layer {problem.L} of {describe(problem.case)}."
    passes = [Pass(own.z, own.a | {len(own.z): own.z[len(own.z)]}) for own in forward.passes]
    finding = named("forward", "output_activation_missing", where, problem.L)
    return Forward(passes, [*forward.findings, finding], output_is_bare=True)


def _skips_last(attempt: Attempt, own: Pass) -> bool:
    L = attempt.problem.L
    called = among(own.z[L - 1], attempt.activated)
    return called and attempt.problem.sigma[L] is not identity and not among(own.z[L], attempt.activated)


def _as_passed(attempt: Attempt) -> Pass:
    """The values that went through σ, cut up into layers in the order in which they came."""
    problem = attempt.problem
    stream = np.array(list(dict.fromkeys(attempt.activated)))
    ends = np.cumsum([len(bias) for bias in problem.b.values()])
    if len(stream) != ends[-1]:
        return problem.true_pass
    z = dict(enumerate(np.split(stream, ends[:-1]), start=1))
    return Pass(z, {0: problem.x} | {l: problem.sigma[l](z[l]) for l in z})

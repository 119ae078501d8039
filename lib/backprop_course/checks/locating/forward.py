"""Recovering the forward pass of an answer that does not return it, from what it passes to σ and σ′."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..cases import describe
from ..naming import equations
from ..naming.rewrites import Candidate, Change
from ..naming.terms import ABSENT, OPERATIONS, Term
from ..numerical import factor
from ..report import Finding, named
from ..running.probes import SIGMA_NAMES, passed_to
from .attempt import Attempt, among
from .problem import Pass, identity

_RIGHT_Z, _RIGHT_A = equations.PRE_ACTIVATION.term, equations.ACTIVATION.term
_SCOPES: dict[str, Callable[[int, int], bool]] = {
    "all": lambda l, L: True,
    "hidden": lambda l, L: l < L,
    "last": lambda l, L: l == L,
    "first": lambda l, L: l == 1,
    "later": lambda l, L: l > 1,
}


class Forward(NamedTuple):
    """The student's forward pass in each case. Unless it is `sure`, later steps cannot be judged on it."""

    passes: list[Pass]
    findings: list[Finding]
    sure: bool = True


class _Guess(NamedTuple):
    """Rewrites of the two equations, and the layers that they apply to."""

    z: Term
    a: Term
    scope: str
    changes: tuple[Change, ...]


def recover(attempts: Sequence[Attempt]) -> Iterator[Forward]:
    """The true forward pass if the calls bear it out, or else the rewrites of it that they do. There is at least one.

    The calls show z, not a. So several may fit, and the backward pass must decide between them.
    """
    truth = [attempt.problem.true_pass for attempt in attempts]
    astray = next(((attempt, l) for attempt, own in zip(attempts, truth) if (l := first_astray(attempt, own))), None)
    if astray is None:
        yield from _endings(attempts, Forward(truth, []))
        return
    where, layer = _where(*astray)
    if _multiplies_entrywise(astray[0]):
        yield Forward(truth, [named("forward", "elementwise_instead_of_matmul", where, layer)], sure=False)
        return
    for guesses in _guesses():
        fitting = False
        for guess in guesses:
            if not (passes := _simulate_all(attempts, astray[0], guess)):
                continue
            fitting = True
            # A wrong a shows only in the next layer's z.
            late = guess.z is _RIGHT_Z and astray[0].activated.size > 0 and astray[1] > 1
            start, l = _where(astray[0], astray[1] - late)
            findings = [named("forward", c.mistake, f"{start} {c.seen}".strip(), l) for c in guess.changes]
            yield from _endings(attempts, Forward(passes, findings))
        if fitting:
            return
    passed = [z for attempt in attempts for z in passed_to(attempt.call, SIGMA_NAMES)]
    mistake = "broadcast_column_vs_flat" if any(z.ndim == 2 and min(z.shape) > 1 for z in passed) else None
    yield Forward([_as_passed(attempt) for attempt in attempts], [named("forward", mistake, where, layer)], sure=False)


def _multiplies_entrywise(attempt: Attempt) -> bool:
    problem = attempt.problem
    W, b = problem.W[1], problem.b[1]
    fits = W.shape[1] > 1 and len(b) in (1, W.shape[1])
    return fits and among((W * problem.x + b).ravel(), attempt.activated)


def _where(attempt: Attempt, l: int) -> tuple[str, int | None]:
    case = attempt.call.case
    if "weights" in case:
        return f"The forward pass first goes wrong at layer {l} of {describe(case)}.", l
    return f"The forward pass is wrong for {describe(case)}.", None


def first_astray(attempt: Attempt, own: Pass) -> int | None:
    """The first layer of this pass that the call does not bear out."""
    return next((l for l in own.z if not _borne_out(attempt, l, own)), None)


def _borne_out(attempt: Attempt, l: int, own: Pass) -> bool:
    if not attempt.activated.size:  # σ is never called, so only the next weight gradient can show what a was
        grad = attempt.grad_W.get(l + 1)
        if grad is None or grad.ndim != 2 or not grad.any():
            return True
        return factor(grad[np.abs(grad).sum(axis=1).argmax()], own.a[l]) is not None
    if attempt.problem.sigma[l] is identity or among(own.z[l], attempt.activated) or among(own.z[l], attempt.sloped):
        return True
    # If nothing at all went through σ for the last layer, that is a matter for `_endings`.
    return l == attempt.problem.L and len(set(attempt.activated)) <= sum(len(own.z[k]) for k in range(1, l))


def _guesses() -> Iterator[list[_Guess]]:
    """In groups, likeliest first."""
    (usual_z, rare_z), (usual_a, rare_a) = (
        (equation.singles[1 : len(equation.named) + 1], equation.singles[len(equation.named) + 1 :])
        for equation in (equations.PRE_ACTIVATION, equations.ACTIVATION)
    )

    def each(zs: Sequence[Candidate], activations: Sequence[Candidate], scope: str) -> list[_Guess]:
        rewritten_a = [_Guess(_RIGHT_Z, term, scope, changes) for term, changes in activations]
        return rewritten_a + [_Guess(term, _RIGHT_A, scope, changes) for term, changes in zs]

    yield [
        *each(usual_z, usual_a, "all"),
        _Guess(equations.SQUASHED_INPUT, _RIGHT_A, "first", (Change("activation_on_input"),)),
        _Guess(equations.UNBIASED, equations.BIASED_AFTER, "all", (Change("forward_bias_misplaced"),)),
        *(guess for scope in list(_SCOPES)[1:] for guess in each(usual_z, usual_a, scope)),
    ]
    yield each(rare_z, rare_a, "all")
    yield [_Guess(z.term, a.term, "all", z.changes + a.changes) for z in usual_z[:2] for a in usual_a]


def _simulate_all(attempts: Sequence[Attempt], first: Attempt, guess: _Guess) -> list[Pass]:
    """A pass for every call, or nothing. `first` is the call most likely to contradict the guess."""
    passes = {}
    for attempt in dict.fromkeys([first, *attempts]):
        if (own := _simulate(attempt, guess)) is None:
            return []
        passes[attempt] = own
    return [passes[attempt] for attempt in attempts]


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


def _endings(attempts: Sequence[Attempt], forward: Forward) -> Iterator[Forward]:
    """If the last z never goes through σ, it is left as it is, or some other function stands at the output."""
    explained = any(finding.mistake in _WITHOUT_SIGMA for finding in forward.findings)
    if explained or not all(_skips_last(attempt, own) for attempt, own in zip(attempts, forward.passes)):
        yield forward
        return
    where, layer = _where(attempts[0], attempts[0].problem.L)
    replaced = "output_activation_replaced" if layer else "hardcoded_activation"
    endings = [("output_activation_missing", identity)]
    endings += [(replaced, OPERATIONS[name]) for name in ("logistic", "softmax", "tanh", "relu")]
    for mistake, function in endings:
        passes = [Pass(z, a | {len(z): function(z[len(z)])}) for z, a in forward.passes]
        yield Forward(passes, [*forward.findings, named("forward", mistake, where, layer)])
    unknown = Finding("forward", f"{where} The last z never reaches `sigma`.", layer)
    yield Forward(forward.passes, [*forward.findings, unknown], sure=False)


_WITHOUT_SIGMA = ("hardcoded_activation", "forward_activation_missing", "sigma_prime_instead_of_sigma")


def _skips_last(attempt: Attempt, own: Pass) -> bool:
    L = attempt.problem.L
    return attempt.problem.sigma[L] is not identity and not among(own.z[L], attempt.activated)


def _as_passed(attempt: Attempt) -> Pass:
    """The values that went through σ, cut up into layers in the order in which they came."""
    problem = attempt.problem
    stream = np.array(list(dict.fromkeys(attempt.activated)))
    ends = np.cumsum([len(bias) for bias in problem.b.values()])
    if len(stream) != ends[-1]:
        return problem.true_pass
    z = dict(enumerate(np.split(stream, ends[:-1]), start=1))
    return Pass(z, {0: problem.x} | {l: problem.sigma[l](z[l]) for l in z})

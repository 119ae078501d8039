"""The small rewrites of an equation: another operand, layer or operator, a part left out, something extra.

The rules apply to any equation. An equation adds the rewrites that have a name of their own there.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .terms import ONE, Offset, Term, a, do, sigma, slope, substituted, z


class Change(NamedTuple):
    """What a rewrite is called and what was `seen`. One that is `loose` accounts for any constant factor too."""

    mistake: str
    seen: str = ""
    loose: bool = False


class Rewrite(NamedTuple):
    """`site` becomes `replacement`. Only `common` rewrites are tried two at a time."""

    site: Term
    replacement: Term
    change: Change
    common: bool = False


class Candidate(NamedTuple):
    term: Term
    changes: tuple[Change, ...]


def known(mistake: str, site: Term, *replacements: Term, loose: bool = False) -> list[Rewrite]:
    """Ways to make one named mistake at one site. The first is the usual way."""
    return [Rewrite(site, new, Change(mistake, "", loose), i == 0) for i, new in enumerate(replacements)]


@dataclass(frozen=True, eq=False)
class Equation:
    """The right-hand side of one step's equation, and what the search needs to know about it.

    operands: symbols that may be confused with those in it.
    misplaced: the name of the mistake of taking a letter from the wrong layer.
    mixed_in: terms of which a student may add an unknown multiple, with the name for doing so.
    averaged: the counts (see `Observation`) that are the length of a sum in it.
    otherwise: a name for every rewrite that is not `named`, in place of the rules' own.
    rules: whether the general rules apply. They make no sense for a term that only stands for a result.
    """

    term: Term
    named: Sequence[Rewrite] = ()
    operands: Sequence[Term] = ()
    misplaced: Mapping[str, str] = field(default_factory=dict)
    mixed_in: Sequence[tuple[Term, str]] = ()
    averaged: Sequence[str] = ()
    otherwise: str | None = None
    rules: bool = True

    @cached_property
    def rewrites(self) -> list[Rewrite]:
        sites = dict.fromkeys(self.term.parts()) if self.rules else {}
        general = [rewrite for site in sites for rewrite in _rules(site, self)]
        general.sort(key=lambda rewrite: _PLAUSIBILITY.get(rewrite.change.mistake, 0))
        if self.otherwise:
            general = [rewrite._replace(change=Change(self.otherwise, loose=True)) for rewrite in general]
        return [*self.named, *general]

    @cached_property
    def singles(self) -> list[Candidate]:
        """The equation itself, then each rewrite of it, likeliest first."""
        found: dict[Term, tuple[Change, ...]] = {self.term: ()}
        for rewrite in self.rewrites:
            found.setdefault(substituted(self.term, rewrite.site, rewrite.replacement), (rewrite.change,))
        return [Candidate(*item) for item in found.items()]

    @cached_property
    def pairs(self) -> list[Candidate]:
        common = [rewrite for rewrite in self.rewrites if rewrite.common]
        singles = {candidate.term for candidate in self.singles}
        found: dict[Term, tuple[Change, ...]] = {}
        for first in common:
            once = substituted(self.term, first.site, first.replacement)
            sites = set(once.parts()) - {first.site}
            for second in common:
                if (
                    second.site in sites
                    and (twice := substituted(once, second.site, second.replacement)) not in singles
                ):
                    found.setdefault(twice, tuple(dict.fromkeys((first.change, second.change))))
        return [Candidate(*item) for item in found.items()]


# Where two rewrites give the same numbers, the one that ranks lower here is reported.
_PLAUSIBILITY = {"wrong_operand": 1, "wrong_operator": 1, "term_missing": 1, "extra_factor": 2, "extra_function": 3}
_OPERATORS = {"+": "add", "-": "subtract", "*": "multiply entry by entry", "/": "divide"}
_WORDS = {
    "e": "∂ℓ/∂a",
    "r": "the error without any slopes",
    "g": "the loss's derivative",
    "p": "the penalty's term",
    "θ": "the parameter itself",
    "G": "the gradient",
}
_WRAPPERS = {
    "abs": Change("absolute_value"),
    "sign": Change("sign_only", loose=True),
    "sum": Change("summed_over_nodes"),
    "mean": Change("summed_over_nodes"),
    "first": Change("extra_function", "You seem to use the first entry of a vector for all its nodes."),
    "last": Change("extra_function", "You seem to use the last entry of a vector for all its nodes."),
    "running sum": Change("accumulator_not_reset"),
    "ones": Change("term_missing", "One factor seems to play no part."),
    "but first": Change("sum_cut_short"),
    "but last": Change("sum_cut_short"),
    "square": Change("extra_function", "You seem to square something.", loose=True),
    **{f"within {limit}": Change("gradient_clipped") for limit in (1, 5, 10)},
    "truncated": Change("integer_truncation"),
    "relu": Change("extra_function", "You seem to set negative values to zero."),
    "normalised": Change("normalised", loose=True),
    "reversed": Change("extra_function", "You seem to reverse the order of the nodes."),
}


def spoken(term: Term) -> str:
    """A symbol as the board writes it, or in words. Anything larger is only hinted at, so as not to spell it out."""
    if term.op == "apply":
        return "the slope" if term.args[0].letter == slope.letter else "σ's value"
    if not term.letter:
        return "one of the factors or terms"
    if term.letter in ("x", "y", "τ") or term.letter in _WORDS:
        return _WORDS.get(term.letter, term.letter)
    layer = {0: "l", 1: "l+1", 2: "l+2", -1: "l−1", -2: "l−2", "first": "1", "last": "L", "last but one": "L−1"}[
        term.offset
    ]
    return f"{term.letter}^({layer})"


def _rules(site: Term, equation: Equation) -> Iterator[Rewrite]:
    if site.letter:
        yield from _other_symbols(site, equation)
    if site.letter in (sigma.letter, slope.letter) or site.op == "constant":
        return
    if site.op in _OPERATORS:
        yield from _other_operators(site)
    elif len(site.args) == 1 and site.op != "double":
        yield Rewrite(site, site.args[0], Change("term_missing", "An operation seems to be left out."))
    for op, change in _WRAPPERS.items():
        yield Rewrite(site, do(op, site), change)
    for function in (sigma, slope):
        seen = f"You seem to apply {function.letter} to something that should not go through it."
        yield Rewrite(site, function(site), Change("extra_function", seen, loose=True))
    if site is equation.term or site.letter or site.op == "@":
        for extra in (*equation.operands, slope(z), slope(a)):
            seen = f"{spoken(extra)} where it does not belong."
            yield Rewrite(site, site * extra, Change("extra_factor", f"You seem to multiply by {seen}"))
            for op in "+-":
                yield Rewrite(site, do(op, site, extra), Change("extra_term", f"You seem to {_OPERATORS[op]} {seen}"))
        yield Rewrite(site, site + ONE, Change("extra_term", "You seem to add 1."))


def _other_symbols(site: Term, equation: Equation) -> Iterator[Rewrite]:
    assert isinstance(site.offset, int)
    offsets: list[Offset] = [site.offset - 1, site.offset + 1, "last", "first", "last but one"]
    for offset in offsets if site.letter not in ("x", "y", "τ") else ():
        name = equation.misplaced.get(site.letter)
        change = Change(name) if name else Change("wrong_layer", f"You seem to take {site.letter} from another layer.")
        yield Rewrite(site, site[offset], change, common=isinstance(offset, int))
    if site.letter not in (sigma.letter, slope.letter):
        for other in equation.operands:
            seen = f"You seem to use {spoken(other)} where something else belongs."
            yield Rewrite(site, other, Change("wrong_operand", seen))


def _other_operators(site: Term) -> Iterator[Rewrite]:
    left, right = site.args
    for kept, lost in ((left, right), (right, left)):
        yield Rewrite(site, kept, Change("term_missing", f"You seem to leave out {spoken(lost)}."))
    for op, verb in _OPERATORS.items():
        if op != site.op:
            seen = f"You seem to {verb} where another operation belongs."
            yield Rewrite(site, do(op, left, right), Change("wrong_operator", seen), common=op == "+")

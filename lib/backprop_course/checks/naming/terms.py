"""Equations as small trees, which can be rewritten and then evaluated on a student's own values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, TypeAlias

import numpy as np

from ...activations import logistic
from ...arguments import Array

# A number of layers after the one in question, or a fixed layer.
Offset: TypeAlias = int | Literal["first", "last", "last but one"]


def _softmax(v: Array) -> Array:
    return np.asarray(np.exp(v) / np.exp(v).sum())


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "@": operator.matmul,
    "outer": lambda u, v: u.reshape(-1, 1) * v.reshape(1, -1),
    "outer sum": lambda u, v: u.reshape(-1, 1) + v.reshape(1, -1),
    "dot": lambda u, v: np.full(np.shape(u), u @ v),
    "apply": lambda function, v: function(v),
    "T": lambda M: M.T,
    "double": lambda v: 2 * v,
    "negative": operator.neg,
    "square": lambda v: v * v,
    "abs": abs,
    "sign": np.sign,
    "exp": np.exp,
    "tanh": np.tanh,
    "logistic": logistic,
    "relu": lambda v: np.maximum(v, 0.0),
    "positive": lambda v: (v > 0) * 1.0,
    "softmax": _softmax,
    "round": np.round,
    "truncated": np.trunc,
    **{f"within {limit}": operator.methodcaller("clip", -limit, limit) for limit in (1, 5, 10)},
    "ones": lambda v: np.ones(v.shape),
    "zeros": lambda v: np.zeros(v.shape),
    "sum": lambda v: np.full(v.shape, v.sum()),
    "mean": lambda v: np.full(v.shape, v.sum() / v.size),
    "first": lambda v: np.full(v.shape, v.flat[0]),
    "last": lambda v: np.full(v.shape, v.flat[-1]),
    "only first": lambda v: v * (np.arange(v.size) == 0).reshape(v.shape),
    "but first": lambda v: v * (np.arange(v.shape[-1]) > 0),
    "but last": lambda v: v * (np.arange(v.shape[-1]) < v.shape[-1] - 1),
    "running sum": np.cumsum,
    "flattened": np.ravel,
    "normalised": lambda v: v / np.linalg.norm(v),
    "reversed": lambda v: v[::-1],
    "reshaped": lambda M: M.reshape(M.shape[::-1]),
    "inverse": np.linalg.pinv,
    "diagonal": lambda M: M.diagonal(),
    "row sums": lambda M: M.sum(axis=1),
    "row means": lambda M: M.mean(axis=1),
    "column sums": lambda M: M.sum(axis=0),
    "first column": lambda M: M[:, 0],
    "last column": lambda M: M[:, -1],
    "rows scaled": lambda M, v: M * v[:, None],
}


@dataclass(frozen=True, eq=False)
class Term:
    """An operation on terms, a symbol or a constant. Equal terms are one object, so each is evaluated once."""

    op: str
    args: tuple[Term, ...] = ()
    letter: str = ""
    offset: Offset = 0
    constant: float = 0.0

    def __getitem__(self, offset: Offset) -> Term:
        return symbol(self.letter, offset)

    def __call__(self, argument: Term) -> Term:
        return do("apply", self, argument)

    def __add__(self, other: Term) -> Term:
        return do("+", self, other)

    def __sub__(self, other: Term) -> Term:
        return do("-", self, other)

    def __mul__(self, other: Term) -> Term:
        return do("*", self, other)

    def __truediv__(self, other: Term) -> Term:
        return do("/", self, other)

    def __matmul__(self, other: Term) -> Term:
        return do("@", self, other)

    @property
    def T(self) -> Term:
        return do("T", self)

    def parts(self) -> Iterator[Term]:
        """This term and all within it, outermost first."""
        yield self
        for arg in self.args:
            yield from arg.parts()


@cache
def do(op: str, *args: Term) -> Term:
    return Term(op, args)


@cache
def symbol(letter: str, offset: Offset, /) -> Term:
    return Term("symbol", letter=letter, offset=offset)


@cache
def constant(value: float) -> Term:
    return Term("constant", constant=value)


def substituted(term: Term, site: Term, replacement: Term) -> Term:
    if term is site:
        return replacement
    return do(term.op, *[substituted(arg, site, replacement) for arg in term.args]) if term.args else term


ONE = constant(1.0)
# e is ∂ℓ/∂a. r is what would come back through the weights if no slope were ever multiplied in.
W, b, z, a, delta, e, r, dW = (symbol(letter, 0) for letter in ("W", "b", "z", "a", "δ", "e", "r", "∇W"))
x, y, tau, sigma, slope = (symbol(letter, 0) for letter in ("x", "y", "τ", "σ", "σ′"))

ABSENT = object()  # the value of a term that names a layer which does not exist


@dataclass(frozen=True)
class Scene:
    """Values for the symbols at layer l of L. Each is one value, or a dict by layer number."""

    values: Mapping[str, Any]
    l: int = 1
    L: int = 1
    known: dict[Term, Any] = field(default_factory=dict)

    def value(self, term: Term) -> Any:
        """The term's value: ABSENT if a symbol is, and None if the shapes do not fit."""
        if term not in self.known:
            self.known[term] = self._evaluate(term)
        return self.known[term]

    def _evaluate(self, term: Term) -> Any:
        if not term.args:
            return self._look_up(term) if term.letter else term.constant
        args = [self.value(arg) for arg in term.args]
        for arg in args:
            if arg is None or arg is ABSENT:
                return arg
        try:
            return OPERATIONS[term.op](*args)
        except (ValueError, IndexError, AttributeError, TypeError):
            return None

    def _look_up(self, term: Term) -> Any:
        value = self.values.get(term.letter, ABSENT)
        if not isinstance(value, dict):
            return value if term.offset == 0 else ABSENT
        ends = {"first": 1, "last": self.L, "last but one": self.L - 1}
        layer = self.l + term.offset if isinstance(term.offset, int) else ends[term.offset]
        if layer == 0 and term.letter in ("W", "b"):  # in a student's list this is index −1, which wraps round
            layer = self.L
        return value.get(layer, ABSENT)

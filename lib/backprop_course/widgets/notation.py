"""Equations and matrices as HTML. The browser sets these at once, where MathJax would flicker at each step."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..arguments import Array
from ..network import Network
from ..plots.style import number

EVERYTHING = np.s_[...]


def tint(text: str, factor: str = "", *, lit: bool = False) -> str:
    """Text that stays on one line, in the colour of the factor "loss", "slope" or "input"."""
    return f'<span class="bp-term{f" bp-{factor}" if factor else ""}{" bp-lit" * lit}">{text}</span>'


def symbol(letter: str, layer: int, index: object = "", *, transposed: bool = False) -> str:
    """A letter with its layer above and its index below."""
    upper = f"({layer})" + "T" * transposed
    lower = f"<i>{index}</i>" if str(index).isalpha() else f"{index}" or "&nbsp;"
    return tint(f'<i>{letter}</i><span class="bp-scripts"><span>{upper}</span><span>{lower}</span></span>')


def factor(value: float, decimals: int = 2) -> str:
    """A number to multiply by, in brackets if it is negative."""
    return f"({number(value, decimals)})" if value < 0 else number(value, decimals)


def weighted_sum(net: Network, a_before: Array, l: int, j: int, k: int | None = None) -> str:
    """z^(l)_j term by term, in numbers, with term k lit."""
    terms = [
        tint(f"{factor(w)} × {tint(factor(a), 'input')}", lit=i == k)
        for i, (w, a) in enumerate(zip(net.W[l][j], a_before))
    ]
    return " + ".join([*terms, factor(net.b[l][j])])


def node_equation(l: int, j: int) -> str:
    """The equation of z^(l)_j, for j counted from 0."""
    terms = f"Σ<sub><i>k</i></sub> {symbol('W', l, f'{j + 1}<i>k</i>')} {tint(symbol('a', l - 1, 'k'), 'input')}"
    return f"{symbol('z', l, j + 1)} = {terms} + {symbol('b', l, j + 1)}"


def math(text: str, *, centred: bool = False) -> str:
    """A line in symbols."""
    return f'<div class="bp-math{" bp-centred" * centred}">{text}</div>'


def numbers(text: str) -> str:
    """The same line in numbers."""
    return f'<div class="bp-numbers">{text}</div>'


def matrix(
    label: str, values: Array, factor: str = "", lit: Any = None, known: Any = EVERYTHING, decimals: int = 2
) -> str:
    """A labelled matrix, or a column if `values` is 1-D. Entries not `lit` are dim, and not `known`, blank."""
    is_lit, is_known = np.zeros(values.shape, bool), np.zeros(values.shape, bool)
    is_known[known] = True
    if lit is not None:
        is_lit[lit] = True
    rest = "bp-dim" * (lit is not None)
    entries = "".join(
        f'<span class="{"bp-lit" if bright else rest}">{number(value, decimals) if shown else "·"}</span>'
        for value, bright, shown in zip(values.flat, is_lit.flat, is_known.flat)
    )
    columns = values.shape[1] if values.ndim == 2 else 1
    return (
        f'<div class="bp-matrix{f" bp-{factor}" if factor else ""}">{math(label)}'
        f'<div class="bp-entries" style="grid-template-columns: repeat({columns}, auto)">{entries}</div></div>'
    )


def working(heading: str, lines: Iterable[str], matrices: Iterable[str]) -> str:
    """Words and equations on the left. On the right, matrices and the signs between them."""
    right = "".join(part if part.startswith("<div") else math(part) for part in matrices)
    return (
        f'<div class="bp-working"><div class="bp-words"><div class="bp-heading">{heading}</div>{"".join(lines)}</div>'
        f'<div class="bp-matrices">{right}</div></div>'
    )

"""Reading two lists of arrays, one entry a layer, out of whatever an answer returned.

A result in another layout is put in order where that can be done, so that its numbers are still judged.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from ...arguments import Array
from ..numerical import numbers, vector
from ..report import INTERFACE, Finding, named
from .problem import Problem

Shapes = tuple[list[tuple[int, ...]], list[tuple[int, ...]]]
Arrays = dict[int, Array | None]  # by layer number; None for one that cannot be read


class Layout(NamedTuple):
    """Where the two lists stand in the result (None for a list of pairs), and which of them run backwards.

    A list of the wrong length is kept to the last layer if `to_last`, and otherwise to the first.
    """

    places: tuple[int, int] | None = (0, 1)
    backwards: tuple[bool, bool] = (False, False)
    to_last: bool = True


class Read(NamedTuple):
    """For each result, its two lists by layer number, or None. `findings` are about the layout.

    `third` is the place in a result of three parts that the two lists leave.
    """

    lists: list[tuple[Arrays, Arrays] | None]
    findings: list[Finding]
    third: int = 2


def read(results: Sequence[Any], shapes: Sequence[Shapes], wanted: str, parts: int = 2) -> Read:
    """The layout that fits the shapes best, the proper one winning ties. `wanted` names the parts for a message."""
    best, most = Layout(), -1.0
    for layout in _layouts():
        fits = _fit(results, shapes, layout)
        if sum(fits) > most and _believable(layout, fits, most):
            best, most = layout, sum(fits)
        if most > 1.9:
            break
    arranged = [_arranged(result, best) for result in results]
    if not most or None in arranged:
        odd = results[arranged.index(None) if None in arranged else 0]
        return Read(
            [None] * len(results),
            [named(INTERFACE, "wrong_structure", f"It should return {wanted}, but returns {sketch(odd)}.")],
        )
    lists = [
        (_by_layer(pair[0], shape[0], best), _by_layer(pair[1], shape[1], best))
        for pair, shape in zip(arranged, shapes)
        if pair
    ]
    return Read(
        list(lists),
        list(_complaints(best, results, arranged, shapes, wanted, parts)),
        min({0, 1, 2} - set(best.places or ())),
    )


def read_parameters(results: Sequence[Any], problems: Sequence[Problem], wanted: str, parts: int = 2) -> Read:
    """Results that are shaped like the weights and the biases of a network or a neuron."""
    if "weights" not in problems[0].case:
        return _read_neuron(results, problems, wanted, parts)
    shapes = [([W.shape for W in p.W.values()], [b.shape for b in p.b.values()]) for p in problems]
    return read(results, shapes, wanted, parts)


def _read_neuron(results: Sequence[Any], problems: Sequence[Problem], wanted: str, parts: int) -> Read:
    """A neuron's vector and number, as the one layer of a network."""
    for result in results:
        if not isinstance(result, (list, tuple)) or len(result) != parts or any(numbers(v) is None for v in result[:2]):
            seen = f"It should return {wanted}, but returns {sketch(result)}."
            return Read([None] * len(results), [named(INTERFACE, "wrong_structure", seen)])
    sizes = [(np.size(result[0]), np.size(result[1]), len(p.x)) for result, p in zip(results, problems)]
    swapped = all(first == 1 and second == p for first, second, p in sizes) and any(p > 1 for *_, p in sizes)
    lists: list[Any] = []
    for result, problem in zip(results, problems):
        w, b = (vector(part) for part in (result[1::-1] if swapped else result[:2]))
        lists.append(({1: w[None, :] if w is not None and w.shape == problem.x.shape else w}, {1: b}))
    return Read(lists, [named(INTERFACE, "returns_swapped", f"It should return {wanted}.")] if swapped else [])


def sketch(value: Any) -> str:
    """What kind of thing a result is, without its numbers."""
    if isinstance(value, (list, tuple, dict)):
        return f"a {type(value).__name__} of {len(value)}"
    if isinstance(value, np.ndarray) and value.ndim:
        return f"one array of shape {value.shape}"
    return "None" if value is None else "one number" if numbers(value) is not None else f"a {type(value).__name__}"


def _layouts() -> Iterator[Layout]:
    orders = [(False, False), (True, True), (True, False), (False, True)]
    places = [(0, 1), (1, 0), None, *(pair for pair in permutations(range(3), 2) if 2 in pair)]
    return (Layout(*choices) for choices in product(places, orders, (True, False)))


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, dict):
        return [value[key] for key in (sorted(value) if all(isinstance(key, int) for key in value) else value)]
    return list(value) if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim) else None


def _arranged(result: Any, layout: Layout) -> tuple[list[Any], list[Any]] | None:
    parts = _items(result)
    if parts is None or isinstance(result, np.ndarray):
        return None
    if layout.places is None:
        pairs = [_items(part) for part in parts]
        if not all(pair and len(pair) == 2 for pair in pairs):
            return None
        first, second = ([pair[i] for pair in pairs if pair] for i in (0, 1))
        lists = [first, second]
    elif max(layout.places) < len(parts):
        found = [_items(parts[place]) for place in layout.places]
        if found[0] is None or found[1] is None:
            return None
        lists = [found[0], found[1]]
    else:
        return None
    first, second = (items[::-1] if backwards else items for items, backwards in zip(lists, layout.backwards))
    return first, second


def _fits(value: Any, shape: tuple[int, ...]) -> float:
    array = numbers(value)
    if array is None:
        return 0.0
    return 1.0 if sorted(n for n in array.shape if n > 1) == sorted(n for n in shape if n > 1) else 0.01


def _aligned(items: list[Any], L: int, layout: Layout) -> list[Any]:
    return ([None] * L + items)[-L:] if layout.to_last else (items + [None] * L)[:L]


def _believable(layout: Layout, fits: list[float], best_so_far: float) -> bool:
    """Wrong shapes can fit another layout by chance, so what it rearranges must fit all but perfectly."""
    if layout.places != (0, 1) and best_so_far > 0:
        return min(fits) > 0.9
    turned = [fit for fit, backwards in zip(fits, layout.backwards) if backwards]
    return layout[:2] == Layout()[:2] or max(turned or fits) > 0.9


def _fit(results: Sequence[Any], shapes: Sequence[Shapes], layout: Layout) -> list[float]:
    """For each of the two lists, the share of its entries that have the shapes due."""
    fitting = [0.0, 0.0]
    for result, both in zip(results, shapes):
        for i, (items, like) in enumerate(zip(_arranged(result, layout) or (), both)):
            fitting[i] += sum(map(_fits, _aligned(items, len(like), layout), like))
    return [fit / sum(len(both[i]) for both in shapes) for i, fit in enumerate(fitting)]


def _by_layer(items: list[Any], shapes: list[tuple[int, ...]], layout: Layout) -> Arrays:
    pairs = enumerate(zip(_aligned(items, len(shapes), layout), shapes), start=1)
    return {l: vector(item) if len(shape) == 1 else numbers(item) for l, (item, shape) in pairs}


def _complaints(
    layout: Layout, results: Sequence[Any], arranged: Sequence[Any], shapes: Sequence[Shapes], wanted: str, parts: int
) -> Iterator[Finding]:
    keyed = isinstance(results[0], dict) or any(isinstance(part, dict) for part in results[0])
    if layout.places is None:
        yield named(INTERFACE, "wrong_structure", f"It should return {wanted}, but returns a pair for each layer.")
    elif keyed or len(results[0]) != parts:
        got = "a dict where a list or tuple belongs" if keyed else sketch(results[0])
        yield named(INTERFACE, "wrong_structure", f"It should return {wanted}, but returns {got}.")
    elif layout.places != (0, 1):
        yield named(INTERFACE, "returns_swapped", f"It should return {wanted}.")
    if any(layout.backwards):
        yield named(INTERFACE, "lists_reversed")
    excess = {len(items) - len(want) for lists, shape in zip(arranged, shapes) for items, want in zip(lists, shape)}
    if max(excess) > 0:
        yield (
            named(INTERFACE, "extra_entry")
            if max(excess) == 1
            else named(INTERFACE, "wrong_structure", "A list has more entries than there are layers.")
        )

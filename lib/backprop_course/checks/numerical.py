"""Reading numbers out of whatever a student returned, comparing them, and differentiating numerically."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..arguments import Array

# Of an array's norm. Right float32 answers stay a hundred times closer than this on the cases that `draw` makes.
TOLERANCE = 1e-4
_FLOAT32 = 30  # times as much for a float32 result, in case terms of a variant's gradient happen to cancel


def numbers(value: Any) -> Array | None:
    """`value` as an array of floats, or None if it is anything but real numbers in a regular shape."""
    try:
        array = np.asarray(value)
        if array.dtype == object and array.size and all(isinstance(v, (int, float, np.number)) for v in array.flat):
            return array.astype(float)
    except (ValueError, TypeError, OverflowError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def vector(value: Any) -> Array | None:
    """Like `numbers`, but a row, a column or a lone number becomes 1-D."""
    array = numbers(value)
    return array.ravel() if array is not None and array.size == max(array.shape, default=1) else array


def norm(array: Array) -> float:
    return float(np.vdot(array, array)) ** 0.5  # type: ignore[no-any-return]


def close(got: Any, right: Any, slack: float = 0.0) -> bool:
    """Whether `got` has the shape of `right` and, to within TOLERANCE of its norm plus `slack`, its values."""
    got, right = (v if type(v) is np.ndarray and v.dtype == float else numbers(v) for v in (got, right))
    if got is None or right is None or got.shape != right.shape:
        return False
    miss, allowed = norm(got - right), TOLERANCE * norm(right)
    return miss <= allowed + slack < np.inf or (miss <= _FLOAT32 * allowed < np.inf and _is_float32(got))


def _is_float32(array: Array) -> bool:
    """Judged by the digits, since a list does not say. Half precision is too coarse to count."""
    return bool((array.astype(np.float32) == array).all() and not (array.astype(np.float16) == array).all())


def factor(got: Array, right: Array, slack: float = 0.0) -> float | None:
    """The c, other than 0, for which got = c · right, if there is one."""
    if got.shape != right.shape or not 0 < (square := float(np.vdot(right, right))) < np.inf:
        return None
    c = float(np.vdot(got, right)) / square
    return c if c and norm(got - c * right) <= TOLERANCE * abs(c) * square**0.5 + slack < np.inf else None


def leaves(value: Any, depth: int = 7) -> Iterator[Any]:
    """Everything inside nested lists, tuples and dicts, to a depth that stops at a list that holds itself."""
    if not isinstance(value, (list, tuple, dict)):
        yield value
    elif depth:
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item, depth - 1)


def mapped(change: Callable[[Any], Any], value: Any) -> Any:
    """The same nesting of lists, tuples and dicts, with `change` applied to everything inside."""
    if isinstance(value, dict):
        return {key: mapped(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [mapped(change, item) for item in value]
    if isinstance(value, tuple):
        return tuple(mapped(change, item) for item in value)
    return change(value)


def flat(value: Any) -> Array:
    """All the numbers in a nested value, end to end."""
    arrays = [array.ravel() for leaf in leaves(value) if (array := numbers(leaf)) is not None]
    return np.concatenate(arrays) if arrays else np.zeros(0)


def same(one: Any, other: Any) -> bool:
    """Whether two nested values hold the same numbers, but for the last few bits."""
    u, v = flat(one), flat(other)
    return u.shape == v.shape and bool(((np.abs(u - v) <= 1e-11 * np.abs(v)) | (u == v) | (u != u) & (v != v)).all())


def numerical_gradient(f: Callable[[Any], Any], at: Any, h: float = 1e-6) -> Any:
    """∇f by central differences, nested and shaped like `at`: a number, an array, or a list or dict of them."""
    point = mapped(lambda leaf: np.array(leaf, dtype=float), at)

    def slopes(array: Array) -> Array:
        result = np.zeros(array.shape)
        for index in np.ndindex(array.shape):
            middle = array[index]
            array[index] = middle + h
            above = np.sum(f(point))
            array[index] = middle - h
            result[index] = (above - np.sum(f(point))) / (2 * h)
            array[index] = middle
        return result

    return mapped(slopes, point)

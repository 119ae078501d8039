"""Checks on what callers pass in, kept apart so that the lecture's modules hold only the mathematics.

Every error names the argument, what was expected and what came.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Seed: TypeAlias = "int | np.random.Generator"
T = TypeVar("T")


def one_of(name: str, value: object, options: Mapping[str, T], or_else: str = "") -> T:
    """Look a choice up by its name."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}{or_else}; got {value!r}")
    return options[value]


def whole(name: str, value: Any, least: int = 1) -> int:
    """A whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}")
    return int(value)


def positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    """A finite number above zero."""
    number = float(value) if isinstance(value, (float, Real)) and not isinstance(value, bool) else math.nan
    if not (0 < number < math.inf or (or_zero and number == 0)):
        raise ValueError(f"{name} must be a finite number {'≥' if or_zero else '>'} 0; got {value!r}")
    return number


def step_size(name: str, value: float | Callable[[int], float]) -> float | Callable[[int], float]:
    """A constant τ, or a schedule, whose values are checked as they come."""
    return value if callable(value) else positive(name, value)


def several(name: str, values: Any, what: str, least: int = 1) -> list[Any]:
    """A list of at least `least` things."""
    items = list(values) if np.iterable(values) and not isinstance(values, (str, Mapping)) else []
    if len(items) < least:
        raise ValueError(f"{name} must be a list of {what}; got {values!r}")
    return items


def generator(seed: Seed) -> np.random.Generator:
    """A random generator of our own, so that NumPy's global one is left alone."""
    return seed if isinstance(seed, np.random.Generator) else np.random.default_rng(whole("seed", seed, 0))


def numbers(name: str, value: ArrayLike, dtype: DTypeLike = np.float64) -> Array:
    """A non-empty array of finite real numbers."""
    try:
        array = np.asarray(value)
        if array.dtype != dtype:
            with np.errstate(over="ignore"):  # too large for float32 is reported below
                array = array.astype(dtype, casting="unsafe" if array.dtype == object else "same_kind")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers, in rows of equal length; got {value!r:.80}") from error
    if array.size == 0:
        raise ValueError(f"{name} is empty (shape {array.shape}); expected at least one number")
    if not np.isfinite(array).all():
        at = [int(i) for i in np.argwhere(~np.isfinite(array))[0]]
        raise ValueError(f"{name} must hold finite numbers; got {array[tuple(at)]}" + (f" at {at}" if at else ""))
    return array


def table(name: str, value: ArrayLike) -> Array:
    """Rows of any width, float32 if they came so. A flat list is one column."""
    array = numbers(name, value, np.float32 if getattr(value, "dtype", None) == np.float32 else np.float64)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have one row a sample; got shape {array.shape}")
    return array.reshape(len(array), -1)


def rows(name: str, value: ArrayLike, width: int, dtype: DTypeLike) -> Array:
    """An n × width array. With a width of 1, a flat list of n numbers will do."""
    array = numbers(name, value, dtype)
    if array.ndim == 1 and width == 1:
        return array[:, None]
    if array.ndim != 2 or array.shape[1] != width:
        raise ValueError(
            f"{name} must have shape (n, {width}), one row a sample, to fit the network; got shape {array.shape}"
        )
    return array


def sample_or_rows(name: str, value: ArrayLike, width: int, dtype: DTypeLike) -> tuple[Array, bool]:
    """One 1-D sample as a single row, or several rows; and whether it was rows that came."""
    array = numbers(name, value, dtype)
    batch = array.ndim > 1
    return (rows(name, array, width, dtype) if batch else vector(name, array, width, dtype)[None]), batch


def targets(name: str, value: ArrayLike, n: int | None, width: int, dtype: DTypeLike) -> Array:
    """The targets of n samples as rows; with n = None, one sample's 1-D target as a single row."""
    if n is None:
        return vector(name, value, width, dtype)[None]
    Y = rows(name, value, width, dtype)
    if len(Y) != n:
        raise ValueError(f"{name} must have one row for each of the {n} samples; got {len(Y)}")
    return Y


def samples(X: ArrayLike, Y: ArrayLike, sizes: Sequence[int], dtype: DTypeLike, of: str = "") -> tuple[Array, Array]:
    """Inputs n × p and targets n × q for a network with these layer sizes."""
    X = np.ascontiguousarray(rows(f"{of}X", X, sizes[0], dtype))  # `take` would copy any other X whole, every step
    return X, np.ascontiguousarray(targets(f"{of}Y", Y, len(X), sizes[-1], dtype))


def labels(name: str, Y: Array) -> Array:
    """Targets that are all 0 or 1."""
    others = Y[(Y != 0) & (Y != 1)]
    if others.size:
        raise ValueError(f"{name} must hold only the labels 0 and 1; got {others[0]:g}")
    return Y


def held_out(value: Any, sizes: Sequence[int], dtype: DTypeLike) -> list[tuple[Array, Array]]:
    """The held-out (X, Y) in a list, which is empty if there is none."""
    if value is None:
        return []
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise ValueError(f"held_out must be a pair (X, Y); got {value!r:.80}")
    return [samples(value[0], value[1], sizes, dtype, of="held_out's ")]


def vector(name: str, value: ArrayLike, length: int, dtype: DTypeLike) -> Array:
    """A 1-D array of this length. With a length of 1, a bare number will do."""
    array = np.atleast_1d(numbers(name, value, dtype))
    if array.shape != (length,):
        raise ValueError(f"{name} must have shape ({length},) to fit the network; got shape {array.shape}")
    return array


def layers(weights: Iterable[ArrayLike], biases: Iterable[ArrayLike]) -> tuple[list[Array], list[Array]]:
    """Copies of weights and biases whose shapes chain up: float32 if every W is, and float64 otherwise."""
    given_W = several("weights", weights, "matrices, one a layer")
    given_b = several("biases", biases, "vectors, one a layer")
    if len(given_W) != len(given_b):
        raise ValueError(f"biases must have one vector for each of the {len(given_W)} weights; got {len(given_b)}")
    dtype = np.float32 if all(getattr(W, "dtype", None) == np.float32 for W in given_W) else np.float64
    Ws: list[Array] = []
    for i, given in enumerate(given_W):
        W = numbers(f"weights[{i}]", given, dtype)
        if W.ndim != 2 or (Ws and W.shape[1] != len(Ws[-1])):
            columns = len(Ws[-1]) if Ws else "p"
            raise ValueError(f"weights[{i}] must be a matrix of shape (M_{i + 1}, {columns}); got shape {W.shape}")
        Ws.append(W.copy())
    return Ws, [vector(f"biases[{i}]", b, len(Ws[i]), dtype).copy() for i, b in enumerate(given_b)]


def elementwise(name: str, function: Callable[[Array], Array]) -> None:
    """Refuse a function whose result would be broadcast, or that overwrites the z it is given."""
    z = np.array([[0.25, 0.5, 0.75], [0.125, 0.375, 0.625]])
    given = z.copy()
    try:
        result = function(given)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a function that works on a whole array z; it raised: {error}") from error
    if np.shape(result) != z.shape:
        raise ValueError(f"{name} must return an array with the shape of z, {z.shape}; got shape {np.shape(result)}")
    if not np.array_equal(given, z):
        raise ValueError(f"{name} must return a new array; it changed the z that it was given")


def precision(dtype: DTypeLike) -> DTypeLike:
    """One of the two precisions that a network can have."""
    if np.dtype(dtype) not in (np.float64, np.float32):
        raise ValueError(f"dtype must be np.float64 or np.float32; got {dtype!r}")
    return dtype


class ByLayer(dict[int, T]):
    """Values by the board's layer number, with a helpful error for a layer that isn't there."""

    def __missing__(self, l: int) -> T:
        raise KeyError(f"the layer number must be from {min(self)} to {max(self)}, as on the board; got {l!r}")

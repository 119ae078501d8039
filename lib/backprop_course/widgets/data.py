"""The data that a widget trains on: one of the course's sets, or the user's own."""

import inspect
from collections.abc import Iterable
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from .. import datasets
from ..arguments import Array
from ..datasets import Dataset
from ..plots.maps import samples
from .controls import Choice

Data: TypeAlias = str | Dataset | tuple[ArrayLike, ArrayLike]

MADE = {
    "blobs": datasets.blobs,
    "xor": datasets.xor,
    "circles": datasets.circles,
    "moons": datasets.moons,
    "spiral": datasets.spiral,
    "wave": datasets.wave,
}
OWN = "yours"
MOST_SAMPLES = 2000  # more would make a frame slow


def own_samples(data: Any) -> tuple[Array, Array] | None:
    """The user's X and Y (of a Dataset, the training part), or None if `data` is a name."""
    if isinstance(data, str):
        return None
    pair = (data.X_train, data.Y_train) if isinstance(data, Dataset) else data
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise ValueError(f"data must be a name, a pair (X, Y) or a Dataset; got {data!r:.80}")
    return _checked(pair[0], pair[1], least=2)


def own_dataset(data: Dataset) -> Dataset:
    """A checked copy of the user's Dataset, whose test part may be empty."""
    X, Y = _checked(data.X_train, data.Y_train, least=2)
    X_test, Y_test = _checked(data.X_test, data.Y_test, least=1) if len(data.X_test) else (X[:0], Y[:0])
    if X_test.shape[1] != X.shape[1]:
        raise ValueError(f"data's X_test must have X_train's {X.shape[1]} columns; got shape {X_test.shape}")
    return Dataset(X, Y, X_test, Y_test)


def _checked(X: ArrayLike, Y: ArrayLike, least: int) -> tuple[Array, Array]:
    X, Y = samples(X, Y)
    if not least <= len(X) <= MOST_SAMPLES:
        raise ValueError(f"data must have from {least} to {MOST_SAMPLES} samples; got {len(X)}")
    return X.copy(), Y.copy()


def usual_noise(name: str) -> float:
    """The noise that a set has by default."""
    return float(inspect.signature(MADE[name]).parameters["noise"].default) if name in MADE else 0.0


def data_menu(data: Data, names: Iterable[str]) -> Choice:
    """A menu of these sets, and of the user's own if `data` is that."""
    options = {name: "XOR" if name == "xor" else name for name in names}
    if isinstance(data, str):
        return Choice("data", "Data", data, options)
    return Choice("data", "Data", OWN, {OWN: OWN, **options})

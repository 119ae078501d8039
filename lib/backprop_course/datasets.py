"""Data sets, all offline. Rows are samples: X is n × p and Y is n × q.

The five 2-D sets have two classes, labelled 0 and 1, and lie within about ±1.
`noise` is the standard deviation of the normal noise added to each coordinate.
"""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from . import arguments
from .arguments import Array, Seed

if TYPE_CHECKING:
    from pathlib import Path

    from numpy.typing import ArrayLike

FASHION_CLASSES = ("T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot")


@dataclass(frozen=True, repr=False)
class Dataset:
    """A training set, and a test set to hold out."""

    X_train: Array
    Y_train: Array
    X_test: Array
    Y_test: Array

    def __repr__(self) -> str:
        (n, p), q = self.X_train.shape, self.Y_train.shape[1]
        return f"<Dataset: {n} training and {len(self.X_test)} test samples, p = {p}, q = {q}>"


def split(X: ArrayLike, Y: ArrayLike, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """Shuffle, and hold out a part. If Y holds 0/1 labels, each class gives the same share (a stratified split)."""
    X, Y = arguments.table("X", X), arguments.table("Y", Y)
    Y = arguments.targets("Y", Y, len(X), Y.shape[1], Y.dtype)
    n, n_test = len(X), round(arguments.positive("test_fraction", test_fraction, or_zero=True) * len(X))
    if n_test >= n:
        raise ValueError(f"test_fraction must leave some of the {n} samples to train on; got {test_fraction!r}")
    shuffled = arguments.generator(seed).permutation(n)
    # Evenly spaced picks from a list that is sorted by class take each class in proportion.
    by_class = np.lexsort(Y[shuffled].T) if np.isin(Y, (0, 1)).all() else np.arange(n)
    held = np.isin(np.arange(n), by_class[(2 * np.arange(n_test) + 1) * n // max(2 * n_test, 1)])
    train, test = shuffled[~held], shuffled[held]
    return Dataset(X[train], Y[train], X[test], Y[test])


def blobs(n: int = 200, noise: float = 0.25, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """Two round clouds, which a straight line separates."""
    label, _ = _two_classes(n)
    return _scatter(label - 0.5, label - 0.5, label, noise, test_fraction, seed)


def xor(n: int = 200, noise: float = 0.18, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """Four clouds, labelled 1 where exactly one coordinate is positive. No straight line separates them."""
    label, _ = _two_classes(n)
    right = np.arange(n) // 2 % 2
    return _scatter(1.1 * right - 0.55, 1.1 * (right ^ label) - 0.55, label, noise, test_fraction, seed)


def circles(n: int = 200, noise: float = 0.08, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """A ring labelled 0 around a smaller one labelled 1."""
    label, along = _two_classes(n)
    radius, angle = 0.85 - 0.5 * label, 2 * np.pi * along
    return _scatter(radius * np.cos(angle), radius * np.sin(angle), label, noise, test_fraction, seed)


def moons(n: int = 200, noise: float = 0.07, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """Two half-circles that reach into each other."""
    label, along = _two_classes(n)
    turn, angle = 0.65 * (1 - 2 * label), np.pi * along
    return _scatter(turn * (np.cos(angle) - 0.5), turn * (np.sin(angle) - 0.25), label, noise, test_fraction, seed)


def spiral(n: int = 200, noise: float = 0.03, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """Two arms that wind around each other one and a half times."""
    label, along = _two_classes(n)
    radius, angle = 0.1 + 0.9 * along, np.pi * (3 * along + label)
    return _scatter(radius * np.cos(angle), radius * np.sin(angle), label, noise, test_fraction, seed)


def wave(n: int = 200, noise: float = 0.1, test_fraction: float = 0.25, seed: Seed = 0) -> Dataset:
    """A 1-D regression: y = 0.7 sin(πx) + noise, for x in [−1, 1]."""
    rng = arguments.generator(seed)
    x = rng.uniform(-1, 1, arguments.whole("n", n, 2))
    y = rng.normal(0.7 * np.sin(np.pi * x), arguments.positive("noise", noise, or_zero=True))
    return split(x, y, test_fraction, rng)


def digits() -> Dataset:
    """1,797 handwritten 8×8 digits, with pixels in [0, 1] and Y one-hot. The same fifth is always held out.

    By E. Alpaydin and C. Kaynak (UCI, CC BY 4.0); data/README.md has the full credit.
    """
    table = np.loadtxt(os.path.join(os.path.dirname(__file__), "data", "digits.csv.gz"), delimiter=",", dtype=int)
    return split(table[:, :64] / 16, np.eye(10)[table[:, 64]], test_fraction=0.2, seed=0)


def fashion_mnist(folder: str | os.PathLike[str]) -> Dataset:
    """Zalando's 70,000 28×28 pictures of clothes, as float32, with pixels in [0, 1] and Y one-hot.

    `folder` holds the data set's four files under their usual names, gzipped or unpacked.
    """
    from pathlib import Path  # not at the top, to keep `import backprop_course` quick

    arrays: list[Array] = []
    for part in ("train", "t10k"):
        images = _read_idx(Path(folder).expanduser(), f"{part}-images-idx3-ubyte", dimensions=3)
        labels = _read_idx(Path(folder).expanduser(), f"{part}-labels-idx1-ubyte", dimensions=1)
        if len(images) != len(labels) or labels.max() > 9:
            raise ValueError(f"folder must hold one label from 0 to 9 for each of the {len(images)} {part} images")
        arrays += [images.reshape(len(images), -1) / np.float32(255), np.eye(10, dtype=np.float32)[labels]]
    return Dataset(*arrays)


def _two_classes(n: int) -> tuple[Array, Array]:
    """Alternating labels, and how far along its class's curve each sample lies, from 0 to 1."""
    i = np.arange(arguments.whole("n", n, 2))
    return i % 2, (i + 0.5) / n


def _scatter(x1: Array, x2: Array, label: Array, noise: float, test_fraction: float, seed: Seed) -> Dataset:
    rng = arguments.generator(seed)
    X = rng.normal(np.column_stack([x1, x2]), arguments.positive("noise", noise, or_zero=True))
    return split(X, label, test_fraction, rng)


def _read_idx(folder: Path, name: str, dimensions: int) -> Array:
    """An IDX file is a 4-byte tag, then each dimension as a big-endian integer, then the bytes."""
    import gzip
    import zlib

    path = folder / name if (folder / name).is_file() else folder / f"{name}.gz"
    if not path.is_file():
        raise FileNotFoundError(f"folder must hold Fashion-MNIST's four files; {folder} has no {path.name}")
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        tag, *shape = np.frombuffer(content, ">u4", count=1 + dimensions).tolist()
        if tag != 0x800 + dimensions or not math.prod(shape):
            raise ValueError("its header is not that of an IDX file")
        return np.frombuffer(content, np.uint8, offset=4 + 4 * dimensions).reshape(shape)
    except (EOFError, ValueError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is damaged or cut short ({error}); download it again") from error

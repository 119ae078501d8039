"""Pictures, weights seen as pictures, and a classifier's mistakes."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from .. import arguments
from . import style

# Deeper than style.SIGNED, which is kept pale because points are drawn on top of it.
WEIGHTS = LinearSegmentedColormap.from_list("weights", [style.NEGATIVE, "white", style.POSITIVE])
INCHES_A_PICTURE = 0.75  # its height


def image_grid(
    images: ArrayLike, titles: Iterable[object] | None = None, ax: Axes | None = None, *, columns: int = 12
) -> Axes:
    """n × height × width pictures, from 0 for paper to 1 for ink, each under its title."""
    ax, mosaic = _tiled(images, titles, ax, columns)
    mosaic.set(cmap="gray_r", clim=(0, 1))
    return ax


def weight_images(
    weights: ArrayLike, titles: Iterable[object] | None = None, ax: Axes | None = None, *, columns: int = 10
) -> Axes:
    """The rows of a W^(1), reshaped to n × height × width, on one colour scale with white at zero."""
    ax, mosaic = _tiled(weights, titles, ax, columns, name="weights")
    reach = float(np.percentile(np.abs(np.asarray(weights)), 98)) or 1.0  # or a few large weights make the rest pale
    mosaic.set(cmap=WEIGHTS, clim=(-reach, reach))
    bar = ax.figure.colorbar(mosaic, cax=ax.inset_axes((1.015, 0.05, 0.015, 0.9)), label="weight", extend="both")
    bar.ax.tick_params(color=style.FAINT, labelcolor=style.MUTED)
    return ax


def _tiled(
    images: ArrayLike, titles: Iterable[object] | None, ax: Axes | None, columns: int, name: str = "images"
) -> tuple[Axes, AxesImage]:
    """The pictures as one mosaic, which draws many times faster than an Axes for each."""
    images = arguments.numbers(name, images)
    if images.ndim != 3:
        raise ValueError(f"{name} must be n × height × width, so reshape each row; got shape {images.shape}")
    n, height, width = images.shape
    labels = [""] * n if titles is None else [str(title) for title in titles]
    if len(labels) != n:
        raise ValueError(f"titles must have one entry for each of the {n} {name}; got {len(labels)}")
    columns = min(n, arguments.whole("columns", columns))
    gap = math.ceil(height / 8)
    above = gap if titles is None else math.ceil(height / 2)
    mosaic = np.full((math.ceil(n / columns) * (above + height) + gap, columns * (gap + width) + gap), np.nan)

    inches = np.array(mosaic.shape) * INCHES_A_PICTURE / height
    ax = style.axes(ax, (inches[1], inches[0]))
    for i, (image, label) in enumerate(zip(images, labels)):
        top, left = i // columns * (above + height) + above, i % columns * (gap + width) + gap
        mosaic[top : top + height, left : left + width] = image
        ax.add_artist(Rectangle((left, top), width, height, fill=False, ec=style.FAINT, lw=0.8))
        ax.text(left + width / 2, top - gap / 3, label, ha="center", va="bottom", color=style.INK, parse_math=False)
    ax.set_axis_off()
    return ax, ax.imshow(mosaic, extent=(0, mosaic.shape[1], mosaic.shape[0], 0), interpolation="nearest")


def confusion_matrix(
    truth: ArrayLike, said: ArrayLike, ax: Axes | None = None, *, names: Iterable[object] | None = None
) -> Axes:
    """How often each true class (a row) was said to be each class (a column). Classes are numbered from 0."""
    truth = arguments.vector("truth", truth, np.size(truth), np.float64)
    pairs = np.array([truth, arguments.vector("said", said, len(truth), np.float64)])
    labels = [str(name) for name in (range(int(pairs.max()) + 1) if names is None else names)]
    q = len(labels)
    if not np.isin(pairs, range(q)).all():
        raise ValueError(f"truth and said must hold class numbers from 0 to {q - 1}; got {np.unique(pairs)}")
    counts = np.zeros((q, q), dtype=int)
    np.add.at(counts, tuple(pairs.astype(int)), 1)

    # The right answers share one grey, so that the whole colour scale is left for the mistakes.
    mistakes = np.where(np.eye(q, dtype=bool), np.nan, counts)
    shades = LinearSegmentedColormap.from_list("mistakes", ["white", style.POSITIVE]).with_extremes(bad=style.GRID)
    ax = style.axes(ax, (4.4, 4.2) if names is None else (5.6, 5.4))
    ax.imshow(mistakes, cmap=shades, vmin=0, vmax=mistakes.max(initial=3, where=mistakes > 0), interpolation="nearest")
    for row, column in np.argwhere(counts):
        ax.text(column, row, counts[row, column], ha="center", va="center", color=style.INK)
    ax.set_xticks(range(q), labels, rotation=0 if names is None else 90, parse_math=False)
    ax.set_yticks(range(q), labels, parse_math=False)
    ax.set(xlabel="the network said", ylabel="it really was")
    return ax

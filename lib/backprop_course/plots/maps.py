"""Samples with one or two inputs, and what a model predicts between them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from contourpy import LineType, contour_generator
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .. import arguments
from ..arguments import Array
from ..network import Network
from . import style
from .curves import draw_line
from .raster import Rasters


@dataclass(frozen=True)
class Region:
    """The part of input space that a figure shows, and the targets that get the two ends of the colour scale.

    With p = 1 the upright axis is y. With p = 2 it is x₂.
    """

    p: int
    left: float = -1.2
    right: float = 1.2
    bottom: float = -1.2
    top: float = 1.2
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def around(cls, X: Array, Y: Array) -> "Region":
        """The region that holds these samples. It is the usual square whenever they fill that fairly well."""
        points = np.hstack([X, Y])[:, :2]
        start, end = points.min(axis=0), points.max(axis=0)
        if np.abs(points).max() < 1.2 and (end - start).min() > 1:
            start, end = np.full(2, -1.2), np.full(2, 1.2)
        else:
            margin = np.where(end > start, 0.1 * (end - start), 0.5)
            start, end = start - margin, end + margin
        low, high = (0, 1) if np.isin(Y, (0, 1)).all() else (Y.min(), Y.max()) if np.ptp(Y) else (Y.min() - 1, Y.max())
        return cls(X.shape[1], start[0], end[0], start[1], end[1], float(low), float(high))

    def grid(self, n: int) -> Array:
        """Inputs that cover the region, as rows: n of them for p = 1, and n² for p = 2, from the bottom row up."""
        across, up = np.linspace(self.left, self.right, n), np.linspace(self.bottom, self.top, n)
        return across[:, None] if self.p == 1 else np.column_stack([np.tile(across, n), np.repeat(up, n)])

    def shade(self, values: Array) -> Array:
        """Targets or predictions on the colour scale, which runs from 0 to 1."""
        return (values - self.low) / (self.high - self.low)

    def share_right(self, predictions: Array, Y: Array) -> float | None:
        """The share of predictions on their target's side of the boundary, or None if the targets are not classes."""
        if not np.isin(Y, (self.low, self.high)).all():
            return None
        return float(np.mean((self.shade(predictions) > 0.5) == (self.high == Y)))

    def frame(self, ax: Axes) -> None:
        """Give `ax` the region's limits."""
        ax.set(xlim=(self.left, self.right), ylim=(self.bottom, self.top))

    def label(self, ax: Axes) -> None:
        """Name the axes, and keep their ticks few."""
        ax.set(xlabel="x" if self.p == 1 else "x₁", ylabel="y" if self.p == 1 else "x₂")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))


def samples(X: ArrayLike, Y: ArrayLike) -> tuple[Array, Array]:
    """X as n × p and Y as n × 1, provided that they can be drawn."""
    X = arguments.table("X", X)
    if X.shape[1] > 2:
        raise ValueError(f"X must have one or two columns to be drawn; got shape {X.shape}")
    return X, arguments.targets("Y", Y, len(X), 1, np.float64)


def data_points(X: ArrayLike, Y: ArrayLike, ax: Axes | None = None) -> Axes:
    """For p = 2, class 0 as purple circles and class 1 as amber triangles. For p = 1, y against x."""
    X, Y = samples(X, Y)
    region = Region.around(X, Y)
    ax = _framed(ax, region)
    draw_points(ax, region, X, Y)
    return ax


def decision_map(
    net: Network | Callable[[Array], ArrayLike],
    X: ArrayLike | None = None,
    Y: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """ŷ as colour, with a line where it is halfway between the classes; or, for p = 1, as a curve.

    `net` is a network with one output, or any function from n × p rows to n predictions.
    """
    if (X is None) != (Y is None):
        raise ValueError("X and Y must be given together; got only one of them")
    if isinstance(net, Network) and (net.sizes[0] > 2 or net.sizes[-1] > 1):
        raise ValueError(f"net must have one or two inputs and one output to be drawn; got {net!r}")
    points = None if X is None or Y is None else samples(X, Y)
    region = Region.around(*points) if points else Region(net.sizes[0] if isinstance(net, Network) else 2)
    predictions = (net.predict if isinstance(net, Network) else net)(region.grid(120))
    ax = _framed(ax, region)
    draw_predictions(ax, region, np.asarray(predictions, dtype=float))
    if points:
        draw_points(ax, region, *points)
    return ax


def _framed(ax: Axes | None, region: Region) -> Axes:
    ax = style.axes(ax, (3.8, 3.6) if region.p == 2 else (5.2, 3.4))
    region.frame(ax)
    region.label(ax)
    if region.p == 2:
        ax.set_box_aspect(1)
    return ax


def draw_predictions(ax: Axes, region: Region, predictions: Array) -> None:
    """Show the predictions for the rows of `region.grid(n)`."""
    if region.p == 1:
        ax.plot(region.grid(len(predictions)), predictions, color=style.INK, lw=2.4, zorder=4)
        return
    n = round(predictions.size**0.5)
    shades = region.shade(predictions).reshape(n, n)
    size = region.right - region.left, region.top - region.bottom
    ax.add_artist(Rasters(shades[None], [(region.left, region.bottom)], size))
    across, up = region.grid(n).T.reshape(2, n, n)
    boundary = contour_generator(across, up, shades, line_type=LineType.ChunkCombinedNan).lines(0.5)[0][0]
    if boundary is not None:
        draw_line(ax, *np.transpose(boundary), color=style.INK, lw=1.6, zorder=2)


def mark_diverged(ax: Axes) -> None:
    """Say why a map is empty."""
    plate = {"boxstyle": "round", "fc": "white", "ec": style.LOSS}
    ax.text(0.5, 0.5, "diverged", transform=ax.transAxes, ha="center", color=style.LOSS, size=13, bbox=plate, zorder=6)


def draw_points(ax: Axes, region: Region, X: Array, Y: Array, *, hollow: bool = False) -> None:
    """Show samples by their targets. Held-out ones are `hollow`."""
    y = Y[:, 0]
    upper = region.shade(y) > 0.5
    kinds = [(~upper, style.NEGATIVE, "o", 5.2), (upper, style.POSITIVE, "^", 6.2)]
    for chosen, colour, marker, size in kinds if region.p == 2 else [(slice(None), style.NEGATIVE, "o", 5.2)]:
        face, edge = ("white", colour) if hollow else (colour, "white")
        up = X[chosen, 1] if region.p == 2 else y[chosen]
        look = {"mfc": face, "mec": edge, "mew": 1.1 if hollow else 0.5, "ms": size - hollow}
        draw_line(ax, X[chosen, 0], up, ls="", marker=marker, zorder=3, **look)

"""Where a network's nodes and edges go. Every diagram of a network is drawn on this, in units of points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import BoxStyle
from matplotlib.path import Path

from ..arguments import Array
from . import style

_CURVE = np.array([Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4])


def sheet(ax: Axes) -> tuple[float, float]:
    """Make `ax` a blank sheet that is measured in points. Gives its width and height."""
    width, height = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    ax.set(xlim=(0, width), ylim=(0, height))
    ax.set_axis_off()
    return float(width), float(height)


@dataclass(frozen=True)
class Wiring:
    """Layer l's nodes are centred at x[l] and y[l], top first, and reach `half_width[l]` to each side."""

    x: Sequence[float]
    y: Sequence[Array]
    half_width: Sequence[float]

    def edge(self, l: int, j: int, k: int) -> Array:
        """The curve of W^(l)_jk, with j and k counted from 0."""
        return self.edge_from(l, j, self.x[l - 1] + self.half_width[l - 1], self.y[l - 1][k])

    def edge_from(self, l: int, j: int, x: float, y: float) -> Array:
        """The four Bézier points of a curve from (x, y) into node j of layer l."""
        end_x, end_y = self.x[l] - self.half_width[l], self.y[l][j]
        pull = 0.4 * (end_x - x)
        return np.array([(x, y), (x + pull, y), (end_x - pull, end_y), (end_x, end_y)])

    def edges(self, l: int) -> list[Array]:
        """Every curve into layer l, in the order of W^(l).ravel()."""
        curves = np.tile(self.edge(l, 0, 0), (len(self.y[l]), len(self.y[l - 1]), 1, 1))
        curves[:, :, :2, 1] = self.y[l - 1][None, :, None]
        curves[:, :, 2:, 1] = self.y[l][:, None, None]
        return list(curves.reshape(-1, 4, 2))


def stacked(count: int, middle: float, pitch: float) -> Array:
    """The heights of a layer's nodes, top first."""
    return middle + pitch * ((count - 1) / 2 - np.arange(count))


def along(curve: Array, t: float) -> Array:
    """The point a share t of the way along a curve."""
    point: Array = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ curve
    return point


def draw_shapes(ax: Axes, shapes: Iterable[Path], **look: Any) -> None:
    """Many outlines as one artist, which is far quicker than a patch for each."""
    ax.add_collection(PathCollection(list(shapes), transform=ax.transData, clip_on=False, **look), autolim=False)


def draw_curves(ax: Axes, curves: Iterable[Array], colours: Any, widths: Any, **look: Any) -> None:
    """Edges, with one colour and width for all or one for each."""
    paths = (Path(curve, _CURVE) for curve in curves)
    draw_shapes(ax, paths, facecolors="none", edgecolors=colours, linewidths=widths, **look)


def draw_weights(ax: Axes, curves: Sequence[Array], values: Array, opacity: float = 0.9) -> None:
    """Edges that show numbers: amber if positive, purple and dashed if negative, and thicker if larger."""
    strength, negative = np.tanh(np.abs(values) / 2.5), values < 0
    for chosen, colour, dashes in ((~negative, style.POSITIVE, "-"), (negative, style.NEGATIVE, (0, (4, 0.7)))):
        if chosen.any():
            colours = to_rgba_array([colour] * chosen.sum(), opacity * (0.4 + 0.6 * strength[chosen] ** 0.5))
            picked = compress(curves, chosen)
            draw_curves(ax, picked, colours, 0.5 + 3.2 * strength[chosen], linestyles=[dashes], zorder=1)


def rounded(x: float, y: float, width: float, height: float, radius: float = 4) -> Path:
    """A box with round corners, centred at (x, y)."""
    return BoxStyle.Round(pad=0, rounding_size=radius)(x - width / 2, y - height / 2, width, height, 1)


def write(
    ax: Axes, x: float, y: float, text: str, colour: str = style.INK, size: float = style.TEXT, **look: Any
) -> None:
    """Text centred at (x, y), above everything else."""
    look = {"ha": "center", "va": "center_baseline", "zorder": 6, **look}
    ax.text(x, y, text, color=colour, size=size, **look)

"""A network at work: what each node computes over the input space, its edges, and the size of each layer's gradient."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from ..arguments import Array
from . import style
from .lettering import Label, draw_labels
from .raster import Rasters
from .wiring import Wiring, draw_shapes, draw_weights, rounded, sheet, stacked, write

SMALLEST, LARGEST = -6, 1  # the powers of ten that a gradient's bar runs between
_FOOT = 42  # points, for the gradients' bars
_BIAS_RADIUS = 7
_MARGIN = 46  # points, for the inputs' names
_ROUNDING = 0.14


class Activity:
    """Draws on a sheet whose right edge, at height `outlet`, is where the output node is taken to be."""

    def __init__(self, ax: Axes, outlet: float) -> None:
        self.ax, self.outlet = ax, outlet
        self.width, self.height = sheet(ax)
        write(ax, 0, _FOOT / 2 - 4, "‖∇ℓᵢ‖", style.MUTED, ha="left", va="center")
        ax.plot([0, self.width], [_FOOT - 4] * 2, color=style.GRID, lw=1)

    def draw(
        self,
        inputs: Sequence[str],
        nodes: Sequence[Array],
        edges: Sequence[Array],
        gradients: Sequence[float],
    ) -> None:
        """`nodes[l]` is M_l grids of shades, for l = 0 … L−1. `edges` and `gradients` go with layers 1 … L.

        `edges[l − 1]` is M_l × (M_(l−1) + 1): its last column is for the edges from the bias node.
        A grid with one row is a function of one input, and is drawn as a curve too.
        """
        L, floor = len(nodes), _FOOT + 2 * _BIAS_RADIUS
        room = self.height - floor - 18
        pitch = min(46.0, room / max(map(len, nodes)))
        side = min(0.84 * pitch, 0.5 * (self.width - _MARGIN) / L)
        x = np.linspace(_MARGIN + side / 2, self.width, L + 1)
        y = [stacked(len(layer), floor + room / 2, pitch) for layer in nodes]
        wiring = Wiring(x.tolist(), [*y, np.array([self.outlet])], [side / 2] * L + [0])
        ones = [(at + side / 2, floor - _BIAS_RADIUS - 1) for at in x[:-1]]
        curves = [curve for l in range(1, L + 1) for curve in wiring.edges(l)]
        curves += [wiring.edge_from(l, j, *one) for l, one in enumerate(ones, 1) for j in range(len(wiring.y[l]))]
        values = [layer[:, :-1].ravel() for layer in edges] + [layer[:, -1] for layer in edges]
        draw_weights(self.ax, curves, np.concatenate(values))
        circles = [Path.circle(one, _BIAS_RADIUS) for one in ones]
        draw_shapes(self.ax, circles, facecolors="white", edgecolors=style.MUTED, linewidths=0.8, zorder=4)
        self._draw_nodes(np.concatenate(nodes), [(x[l], middle) for l in range(L) for middle in y[l]], side)
        labels = [Label(x[l], self.height - 9, f"a{style.above(f'({l})')}" if l else "x") for l in range(L)]
        labels += [Label(_MARGIN - 3, at, name, anchor=1) for name, at in zip(inputs, y[0])]
        draw_labels(self.ax, labels + [Label(*one, "1") for one in ones])
        self._draw_gradients((x[:-1] + x[1:]) / 2, gradients)

    def _draw_nodes(self, grids: Array, centres: Sequence[tuple[float, float]], side: float) -> None:
        corners = [(x - side / 2, y - side / 2) for x, y in centres]
        self.ax.add_artist(Rasters(grids, corners, (side, side), _ROUNDING)).set_zorder(3)
        box = rounded(0, 0, side, side, _ROUNDING * side)
        lines = [Path(np.add(box.vertices, centre), box.codes) for centre in centres]
        if grids.shape[1] == 1:
            across = np.linspace(-0.5, 0.5, grids.shape[2])
            for (shades,), centre in zip(grids, centres):
                lines.append(Path(side * np.column_stack([across, 0.8 * (shades - 0.5)]) + centre))
        draw_shapes(self.ax, lines, facecolors="none", edgecolors=style.MUTED, linewidths=0.8, zorder=4)

    def _draw_gradients(self, places: Array, gradients: Sequence[float]) -> None:
        """A bar on a log scale under each layer's edges."""
        full = _FOOT - 22
        powers = np.log10(np.clip(np.nan_to_num(gradients), 10.0**SMALLEST, 10.0**LARGEST))
        heights = full * (powers - SMALLEST) / (LARGEST - SMALLEST)
        tracks = [rounded(x, 14 + full / 2, 22, full, 0.1) for x in places]
        bars = [rounded(x, 14 + height / 2, 22, height, 0.01) for x, height in zip(places, heights)]
        draw_shapes(
            self.ax, tracks + bars, facecolors=[style.GRID] * len(bars) + [style.LOSS] * len(bars), linewidths=0
        )
        text = min(style.TEXT, 0.27 * self.width / (len(places) + 1))  # so that many layers' figures stay apart
        draw_labels(self.ax, [Label(x, 6, style.number(size, 3), size=text) for x, size in zip(places, gradients)])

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
_ROUNDING = 0.14


class Activity:
    """Draws on a sheet whose right edge, at height `outlet`, is where the output node is taken to be."""

    def __init__(self, ax: Axes, outlet: float) -> None:
        self.ax, self.outlet = ax, outlet
        self.width, self.height = sheet(ax)
        write(ax, 0, _FOOT / 2 - 4, "gradient\n‖∇ℓᵢ‖", style.MUTED, 9, ha="left", va="center")
        ax.plot([0, self.width], [_FOOT - 4] * 2, color=style.GRID, lw=1)

    def draw(
        self,
        inputs: Sequence[str],
        nodes: Sequence[Array],
        edges: Sequence[Array],
        gradients: Sequence[float],
    ) -> None:
        """`nodes[l]` is M_l grids of shades, for l = 0 … L−1. `edges` and `gradients` go with layers 1 … L.

        A grid with one row is a function of one input, and is drawn as a curve too.
        """
        L, room = len(nodes), self.height - _FOOT - 18
        pitch = min(46.0, room / max(map(len, nodes)))
        side = min(0.84 * pitch, 0.5 * (self.width - 34) / L)
        x = np.linspace(36 + side / 2, self.width, L + 1)
        y = [stacked(len(layer), _FOOT + room / 2, pitch) for layer in nodes]
        wiring = Wiring(x.tolist(), [*y, np.array([self.outlet])], [side / 2] * L + [0])
        curves = [curve for l in range(1, L + 1) for curve in wiring.edges(l)]
        draw_weights(self.ax, curves, np.concatenate([values.ravel() for values in edges]))
        self._draw_nodes(np.concatenate(nodes), [(x[l], middle) for l in range(L) for middle in y[l]], side)
        headings = [Label(x[l], self.height - 9, f"a{style.above(f'({l})')}" if l else "x", size=11) for l in range(L)]
        draw_labels(self.ax, headings + [Label(33, at, name, size=9.5, anchor=1) for name, at in zip(inputs, y[0])])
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
        full = _FOOT - 20
        powers = np.log10(np.clip(np.nan_to_num(gradients), 10.0**SMALLEST, 10.0**LARGEST))
        heights = full * (powers - SMALLEST) / (LARGEST - SMALLEST)
        tracks = [rounded(x, 12 + full / 2, 22, full, 0.1) for x in places]
        bars = [rounded(x, 12 + height / 2, 22, height, 0.01) for x, height in zip(places, heights)]
        draw_shapes(
            self.ax, tracks + bars, facecolors=[style.GRID] * len(bars) + [style.LOSS] * len(bars), linewidths=0
        )
        draw_labels(self.ax, [Label(x, 5.5, style.number(size, 3), size=9) for x, size in zip(places, gradients)])

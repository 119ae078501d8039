"""A small network with one sample's numbers written in it, and some of them lit.

Each node is a card. Its top row holds the forward pass, z and a. Under each is the loss's derivative by it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.path import Path

from ..arguments import Array
from ..network import Network
from . import style
from .lettering import Label, draw_labels
from .style import above, below, number
from .wiring import Wiring, along, draw_curves, draw_shapes, draw_weights, rounded, sheet, stacked, write

# A quantity ("z", "a", "delta", "upstream" for ∂ℓ/∂a or "y"), its layer, and its node counted from 0.
Cell: TypeAlias = tuple[str, int, int]
BIAS = -1  # stands for k in an edge from the bias node
BACKWARD = ("delta", "upstream")
MOST_LAYERS, MOST_NODES = 4, 5
_BIAS_RADIUS = 7.5
_CARD = {"facecolors": "#F7F8FA", "edgecolors": "#AEB5BF", "linewidths": 0.8}
_BACKWARD_INK = "#A84700"  # the loss's colour, dark enough for small figures


@dataclass(frozen=True)
class Scene:
    """The numbers known so far, the cells that are lit with their colours, and the edges (l, j, k) that are lit.

    An edge has a label, which may be empty. Arrowheads on lit edges point the way that the numbers `flow`.
    """

    values: Mapping[Cell, float]
    lit: Mapping[Cell, str] = field(default_factory=dict)
    edges: Mapping[tuple[int, int, int], str] = field(default_factory=dict)
    colour: str = style.INPUT
    flow: Literal["forward", "backward"] | None = None


def check_size(net: object) -> Network:
    """`net`, provided that its numbers will fit."""
    if not isinstance(net, Network) or net.L > MOST_LAYERS or max(net.sizes) > MOST_NODES:
        raise ValueError(
            f"network must be a Network with at most {MOST_LAYERS} layers of at most {MOST_NODES} nodes, "
            f"so that its numbers fit; got {net!r:.80}"
        )
    return net


class Board:
    """Draws scenes of networks with these layer sizes. With `backward`, there is room for the target and for δ."""

    def __init__(self, ax: Axes, sizes: Sequence[int], *, backward: bool) -> None:
        self.ax, self.sizes, self.L, self.backward = ax, sizes, len(sizes) - 1, backward
        width, height = sheet(ax)
        self.size = style.TEXT if self.L < MOST_LAYERS and max(sizes) < MOST_NODES else 9.5
        self.cell = 4.1 * self.size, (1.5 if backward else 2) * self.size
        pitch = min(50.0, (height - 34) / max(sizes))
        half = [self.cell[0] / 2] + [self.cell[0]] * self.L
        self.target_x = width - half[0] - 2
        gap = (width - 4 - 2 * sum(half) - backward * (self.cell[0] + 12)) / self.L
        x = 2 + np.cumsum(2 * np.array(half) + gap) - gap - half
        self.wiring = Wiring(x.tolist(), [stacked(M, height / 2, pitch) for M in sizes], half)
        lowest = [min(before[-1], after[-1]) for before, after in pairwise(self.wiring.y)]
        self.bias = [(x[l] + half[l] + 0.36 * gap, max(8, y - 32)) for l, y in enumerate(lowest)]
        self._draw_headings()
        self._draw_bias_nodes()

    def _draw_headings(self) -> None:
        """Name the cards' top row above each layer, and their bottom row below it."""
        names = {("a", 0, 0): "x = a⁽⁰⁾"}
        for l in range(1, self.L + 1):
            layer, last = above(f"({l})"), self.sizes[l] - 1
            names |= {("z", l, 0): f"z{layer}", ("a", l, 0): "ŷ = " * (l == self.L) + f"a{layer}"}
            if self.backward:
                names |= {
                    ("delta", l, last): f"δ{layer}",
                    ("upstream", l, last): f"∂ℓ/∂a{layer}",
                    ("y", self.L, 0): "y",
                }
        for cell, name in names.items():
            x, y = self._centre(cell)
            back, offset = cell[0] in BACKWARD, self.cell[1] / 2 + 9
            write(self.ax, x, y - offset if back else y + offset, name, style.LOSS if back else style.INK, self.size)

    def _draw_bias_nodes(self) -> None:
        curves = [self._curve(l, j, BIAS) for l in range(1, self.L + 1) for j in range(self.sizes[l])]
        draw_curves(self.ax, curves, style.FAINT, 0.7, linestyles=":", zorder=0)
        draw_shapes(self.ax, [Path.circle(centre, _BIAS_RADIUS) for centre in self.bias], zorder=3, **_CARD)
        draw_labels(self.ax, [Label(x, y, "1", style.MUTED, self.size) for x, y in self.bias])

    def draw(self, net: Network, scene: Scene) -> None:
        self._draw_edges(net, scene)
        frames = [rounded(self.wiring.x[0], y, *self.cell) for y in self.wiring.y[0]]
        cells: list[Cell] = [("a", 0, k) for k in range(self.sizes[0])]
        quantities = ["z", "a", "delta", "upstream"] if self.backward else ["z", "a"]
        for l in range(1, self.L + 1):
            for j, y in enumerate(self.wiring.y[l]):
                frames.append(rounded(self.wiring.x[l], y, 2 * self.cell[0], len(quantities) / 2 * self.cell[1]))
                cells += [(quantity, l, j) for quantity in quantities]
        if self.backward:
            cells += [("y", self.L, j) for j in range(self.sizes[-1])]
            frames += [rounded(self.target_x, y, *self.cell) for y in self.wiring.y[-1]]
        draw_shapes(self.ax, frames, zorder=3, **_CARD)
        self._draw_cells(cells, scene)

    def _centre(self, cell: Cell) -> tuple[float, float]:
        quantity, l, j = cell
        x, y = self.wiring.x[l], float(self.wiring.y[l][j])
        if quantity == "y" or l == 0:
            return self.target_x if quantity == "y" else x, y
        right, upper = quantity in ("a", "upstream"), quantity in ("z", "a")
        return x + (right - 0.5) * self.cell[0], y + self.backward * (upper - 0.5) * self.cell[1]

    def _draw_cells(self, cells: list[Cell], scene: Scene) -> None:
        colours = np.array([to_rgb(colour) for colour in scene.lit.values()]).reshape(-1, 3)
        plates = [rounded(*self._centre(cell), *self.cell) for cell in scene.lit]
        draw_shapes(self.ax, plates, facecolors=0.87 + 0.13 * colours, edgecolors=colours, linewidths=1.3, zorder=4)
        labels = []
        for cell in cells:
            quantity, _, j = cell
            back = quantity in BACKWARD
            if cell in scene.values:
                text, colour = number(scene.values[cell], 2 + back), _BACKWARD_INK if back else style.INK
            else:
                text, colour = {"delta": "δ", "upstream": "∂ℓ/∂a"}.get(quantity, quantity) + below(j + 1), "#7D8591"
            labels.append(Label(*self._centre(cell), text, colour, self.size))
        draw_labels(self.ax, labels)

    def _curve(self, l: int, j: int, k: int) -> Array:
        x, y = self.bias[l - 1]
        return self.wiring.edge_from(l, j, x + _BIAS_RADIUS, y) if k == BIAS else self.wiring.edge(l, j, k)

    def _draw_edges(self, net: Network, scene: Scene) -> None:
        every = [curve for l in net.W for curve in self.wiring.edges(l)]
        weights = np.concatenate([W.ravel() for W in net.weights])
        draw_weights(self.ax, every, weights, opacity=0.25 if scene.edges else 0.85)
        labelled = any(scene.edges.values())
        widths = [2.2 if label else 0.8 if labelled else 1.5 for label in scene.edges.values()]
        colours = [(scene.colour, 0.4 if labelled and not label else 1) for label in scene.edges.values()]
        curves = {edge: self._curve(*edge) for edge in scene.edges}
        draw_curves(self.ax, curves.values(), colours, widths, zorder=2)
        if scene.flow:
            end, nudge, head = (3, -3.5, ">") if scene.flow == "forward" else (0, 3.5, "<")
            x, y = np.transpose([curve[end] for curve in curves.values()])
            self.ax.plot(x + nudge, y, head, color=scene.colour, ms=7, zorder=5)
        labels = []
        for edge, text in scene.edges.items():
            if text:  # near the end where the lit edges are furthest apart
                t = {"forward": 0.26 if edge[2] == BIAS else 0.3, "backward": 0.7, None: 0.5}[scene.flow]
                x, y = along(curves[edge], t)
                labels.append(Label(x, y, text, size=self.size))
        plates = [rounded(label.x, label.y, label.width + 4, label.size + 3) for label in labels]
        draw_shapes(self.ax, plates, facecolors="white", edgecolors=scene.colour, linewidths=0.9, zorder=5)
        draw_labels(self.ax, labels)

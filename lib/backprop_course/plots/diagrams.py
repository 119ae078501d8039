"""The lecture's two diagrams: one neuron, and a deep network."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from .. import arguments
from ..network import Network
from . import style
from .wiring import Wiring, along, draw_curves, draw_shapes, sheet, stacked, write

MOST_NODES = 12  # in a layer; more would overlap
_PLATE = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"}


def neuron_diagram(ax: Axes | None = None, *, factors: bool = False) -> Axes:
    """Inputs, weights, z, σ and ŷ. With `factors`, also the loss and the three factors of ∂ℓ_i/∂w_j."""
    ax = style.axes(ax, (8.4, 3.5) if factors else (6.6, 3.1))
    width, bottom = (600, -34) if factors else (460, 0)
    ax.set(xlim=(0, width), ylim=(bottom, 216), aspect="equal")
    ax.set_axis_off()
    size = 13 * min(ax.bbox.width / width, ax.bbox.height / (216 - bottom)) * 72 / ax.figure.dpi / 0.78

    def node(x: float, y: float, label: str, radius: float = 18, colour: str = style.INK) -> None:
        draw_shapes(ax, [Path.circle((x, y), radius)], facecolors="white", edgecolors=colour, linewidths=1.5, zorder=3)
        write(ax, x, y, label, size=size)

    def arrow(start: tuple[float, float], end: tuple[float, float], colour: str = style.MUTED, bend: float = 0) -> None:
        look = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "connectionstyle": f"arc3,rad={bend}"}
        ax.annotate("", end, start, arrowprops=look, zorder=2)

    inputs = [(194, "x_{i1}", "w_1"), (134, "x_{ij}", "w_j"), (74, "x_{ip}", "w_p"), (24, "1", "b")]
    for y, name, weight in inputs:
        lit = factors and weight == "w_j"
        node(26, y, f"${name}$", colour=style.INPUT if lit else style.INK)
        arrow((44, y), (182, 109 + (y - 109) / 7), style.INPUT if lit else style.MUTED)
        write(ax, 102, y + (109 - y) * 0.36, f"${weight}$", size=size, bbox=_PLATE)
    for y in (164, 104):
        write(ax, 26, y, "⋮", style.MUTED, size * 0.9)
    node(205, 109, r"$\Sigma$", 24)
    arrow((229, 109), (301, 109))
    write(ax, 265, 124, "$z_i$", size=size)
    write(ax, 222, 162, r"$z_i = x_i^{\mathsf{T}} w + b$", style.MUTED, size)
    node(325, 109, r"$\sigma$", 24, style.SLOPE if factors else style.INK)
    arrow((349, 109), (440, 109))
    write(ax, 394, 124, r"$\hat y_i$", size=size)
    write(ax, 352, 162, r"$\hat y_i = \sigma(z_i)$", style.MUTED, size)
    if factors:
        node(464, 109, r"$\ell_i$", 24, style.LOSS)
        write(ax, 492, 162, r"$\ell_i = (y_i - \hat y_i)^2$", style.MUTED, size)
        for start, end, x, colour, factor in (
            (470, 398, 486, style.LOSS, r"\dfrac{\partial \ell_i}{\partial \hat y_i} = 2(\hat y_i - y_i)"),
            (384, 268, 332, style.SLOPE, r"\dfrac{\partial \hat y_i}{\partial z_i} = \sigma'(z_i)"),
            (254, 150, 198, style.INPUT, r"\dfrac{\partial z_i}{\partial w_j} = x_{ij}"),
        ):
            arrow((start, 70), (end, 70), colour, bend=-0.35)
            write(ax, x, 10, f"${factor}$", colour, size, va="center")
    return ax


def network_diagram(
    net: Network | Sequence[int], ax: Axes | None = None, *, highlight: Sequence[int] | None = None
) -> Axes:
    """A network's nodes, bias nodes and edges, from the network or from its layer sizes.

    `highlight=(l, j, k)` lights the edge W^(l)_jk. `highlight=(l, j)` lights node j of layer l and its edges into
    the next layer. Nodes count from 1, as on the board.
    """
    given = net.sizes if isinstance(net, Network) else arguments.several("net", net, "two or more widths", 2)
    sizes = [arguments.whole("each width", M) for M in given]
    if max(sizes) > MOST_NODES:
        raise ValueError(f"net must have at most {MOST_NODES} nodes in a layer to be drawn; got {sizes}")
    L, rows = len(sizes) - 1, max(sizes) + 1
    ax = style.axes(ax, (min(10, 1 + 1.9 * L), 0.7 + 0.56 * rows))
    width, height = sheet(ax)
    ax.set_aspect("equal")
    pitch = (height - 24) / rows
    radius = min(15, 0.42 * pitch, width / (5 * L))
    wiring = Wiring(
        np.linspace(2 * radius, width - 2 * radius, L + 1).tolist(),
        [stacked(M + (l < L), pitch * rows / 2, pitch) for l, M in enumerate(sizes)],  # the bias node comes last
        [radius] * (L + 1),
    )
    for l, M in enumerate(sizes):
        if l:
            curves = [wiring.edge(l, j, k) for j, k in np.ndindex(M, sizes[l - 1] + 1)]
            draw_curves(ax, curves, (style.MUTED, 0.6), 1.1, linestyles=["-"] * sizes[l - 1] + [":"])
        write(ax, wiring.x[l], height - 10, f"$l = {l}$", style.MUTED, 12)
        circles = [Path.circle((wiring.x[l], y), radius) for y in wiring.y[l]]
        draw_shapes(ax, circles, facecolors="white", edgecolors=[style.INK] * M + [style.MUTED], zorder=3)
        for j, y in enumerate(wiring.y[l], start=1):
            name = (
                "1" if j > M else f"x_{{{j}}}" if l == 0 else rf"\hat y_{{{j}}}" if l == L else f"a^{{({l})}}_{{{j}}}"
            )
            write(ax, wiring.x[l], y, f"${name}$", size=0.88 * radius, va="center")
    if highlight is not None:
        _highlight(ax, wiring, sizes, tuple(highlight))
    return ax


def _highlight(ax: Axes, wiring: Wiring, sizes: Sequence[int], which: tuple[int, ...]) -> None:
    edges = [(l, j + 1, k + 1) for l in range(1, len(sizes)) for j, k in np.ndindex(sizes[l], sizes[l - 1])]
    lit = [(l, j, k) for l, j, k in edges if which in ((l, j, k), (l - 1, k))]
    if not lit:
        raise ValueError(f"highlight must be an edge (l, j, k), or a node (l, j) that has a next layer; got {which}")
    colour, t = (style.INPUT, 0.5) if len(which) == 3 else (style.LOSS, 0.68)
    for l, j, k in lit:
        curve = wiring.edge(l, j - 1, k - 1)
        draw_curves(ax, [curve], colour, 2.8, zorder=2)
        ends = [(wiring.x[l], wiring.y[l][j - 1]), (wiring.x[l - 1], wiring.y[l - 1][k - 1])]
        rings = [Path.circle(end, wiring.half_width[l]) for end in ends]
        draw_shapes(ax, rings, facecolors="none", edgecolors=colour, linewidths=2.6, zorder=4)
        x, y = along(curve, t)
        write(ax, x, y, f"$W^{{({l})}}_{{{j}{k}}}$", colour, 12, va="center", bbox=_PLATE)

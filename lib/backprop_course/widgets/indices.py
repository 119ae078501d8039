"""The forward pass index by index: one weight as an edge, a matrix entry and a term."""

from collections.abc import Iterable
from functools import partial

import ipywidgets
from numpy.typing import ArrayLike

from ..network import Network
from ..plots import style
from ..plots.passes import Board, Scene
from ..propagation import forward
from .base import Widget, note
from .canvas import WIDTH, Canvas
from .controls import Choice
from .iteration import example, forward_cells
from .notation import math, matrix, node_equation, numbers, symbol, tint, weighted_sum, working


def forward_diagram(
    network: Network | None = None,
    x: ArrayLike | None = None,
    *,
    l: int | None = None,
    j: int = 1,
    k: int | None = None,
    hide: Iterable[str] = (),
) -> Widget:
    """Choose l, j and k, and see W^(l)_jk as an edge, as a matrix entry and as a term of z^(l)_j.

    l and k start at 2, if the network has room for that.
    """
    return ForwardDiagram(network, x, l, j, k, hide)


def _counting(last: int) -> dict[int, str]:
    return {i: str(i) for i in range(1, last + 1)}


class ForwardDiagram(Widget):
    name = "forward_diagram"
    summary = "A network's diagram with one weight lit, as an edge and as an entry of its matrix"

    def __init__(
        self, network: Network | None, x: ArrayLike | None, l: int | None, j: int, k: int | None, hide: Iterable[str]
    ) -> None:
        self.net, x = example(network, x)
        self.trace, sizes = forward(self.net, x), self.net.sizes
        canvas = Canvas(176)
        self.board = Board(canvas.panel(0, 0, WIDTH, canvas.height), sizes, backward=False)
        buttons = partial(Choice, look=ipywidgets.ToggleButtons)
        layer = buttons("l", "Layer l", min(2, self.net.L) if l is None else l, _counting(self.net.L))
        M, M_before = sizes[layer.value], sizes[layer.value - 1]
        into = buttons("j", "Into node j", j, _counting(M))
        out_of = buttons("k", "From node k", min(2, M_before) if k is None else k, _counting(M_before))
        super().__init__(canvas, [[layer, into, out_of]], hide)

    def adjust(self, name: str) -> None:
        if name == "l":
            for index, M in (("j", self.net.sizes[self["l"]]), ("k", self.net.sizes[self["l"] - 1])):
                self.offer(index, _counting(M), min(self[index], M))

    def draw(self) -> str:
        net, z, a = self.net, self.trace.z, self.trace.a
        l, j, k = self["l"], self["j"] - 1, self["k"] - 1
        edges = {(l, j, i): "" for i in range(net.sizes[l - 1])} | {(l, j, k): style.number(net.W[l][j, k])}
        lit = {("a", l - 1, k): style.INPUT, ("z", l, j): style.INK}
        self.board.draw(net, Scene(forward_cells(self.trace), lit, edges))
        total = tint(f"= <b>{style.number(z[l][j])}</b>")
        lines = [
            math(node_equation(l, j)),
            numbers(f"{weighted_sum(net, a[l - 1], l, j, k)} {total}"),
            note(
                f"Row {j + 1} is where the edge arrives, and column {k + 1} is where it starts. "
                f"So the matrix is {net.sizes[l]} × {net.sizes[l - 1]}."
            ),
        ]
        matrices = [
            matrix(symbol("W", l), net.W[l], lit=(j, k)),
            matrix(symbol("a", l - 1), a[l - 1], "input", lit=k),
            "+",
            matrix(symbol("b", l), net.b[l]),
            "=",
            matrix(symbol("z", l), z[l], lit=j),
        ]
        weight = symbol("W", l, f"{j + 1}{k + 1}")
        return working(f"{weight} goes into node {j + 1} of layer {l}, from node {k + 1}", lines, matrices)

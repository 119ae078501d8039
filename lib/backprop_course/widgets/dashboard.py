"""The playground's picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from ..arguments import Array
from ..plots import style
from ..plots.activity import Activity
from ..plots.curves import loss_line
from ..plots.maps import draw_points, draw_predictions, mark_diverged
from ..propagation import backprop, forward
from .canvas import Canvas
from .experiment import FEATURES, Experiment, featured

GRID = 64  # points along each side of the output map; the nodes' maps use every third
TEST_COLOUR, PIN_COLOURS = style.SERIES[3], style.SERIES[1:3] + style.SERIES[4:]
MOST_PINNED = len(PIN_COLOURS)


@dataclass(frozen=True)
class Pinned:
    """An earlier run. Its slot gives its letter and its colour, and `settings` describes each control."""

    slot: int
    settings: Mapping[str, str]
    losses: tuple[float, ...]
    diverged: bool

    @property
    def letter(self) -> str:
        return chr(ord("A") + self.slot)


class Dashboard:
    """The network, which leads into the output map, and the loss curves."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.network = Activity(canvas.panel(0, 0, 292, canvas.height), outlet=120)
        self.map = canvas.panel(292, 36, 168, 168, "Output ŷ")
        self.curves = canvas.panel(504, 36, 128, 168, "Loss", xlabel="epoch")
        self.map.spines[:].set(visible=True, color=style.MUTED)
        self.map.set(xticks=[], yticks=[])
        style.counting(self.curves, 3)
        self.curves.grid(axis="y", color=style.GRID)
        key = (0.02, style.INK, style.INK, "-", "training"), (0.62, "white", TEST_COLOUR, "--", "test")
        for x, fill, colour, dashes, name in key:
            at: dict[str, Any] = {"transform": self.map.transAxes, "clip_on": False}
            self.map.plot(x, -0.08, "o", mfc=fill, mec=style.INK, ms=5, **at)
            self.map.plot([x + 0.04, x + 0.14], [-0.08] * 2, dashes, color=colour, lw=1.5, **at)
            self.map.text(x + 0.17, -0.08, name, va="center", size=style.TEXT, color=style.MUTED, **at)

    def draw(self, run: Experiment, pinned: Sequence[Pinned], *, gradients: bool) -> None:
        data, net, region = run.data, run.net, run.region
        everywhere = forward(net, featured(region.grid(GRID), run.features)).a
        region.frame(self.map)
        if run.diverged:
            mark_diverged(self.map)
        else:
            draw_predictions(self.map, region, everywhere[net.L])
        draw_points(self.map, region, data.X_train, data.Y_train)
        draw_points(self.map, region, data.X_test, data.Y_test, hollow=True)

        a, grads = forward(net, run.X).a, backprop(net, run.X, run.Y, run.loss)
        # One sample's gradient is an outer product, so its norm is ‖δ^(l)‖ ‖a^(l−1)‖.
        sizes = [np.mean(np.linalg.norm(grads.delta[l], axis=1) * np.linalg.norm(a[l - 1], axis=1)) for l in net.W]
        shown = grads if gradients else net
        edges = [np.column_stack(layer) for layer in zip(shown.weights, shown.biases)]
        if gradients:
            largest = max(np.abs(layer).max() for layer in edges) or 1
            edges = [3 * layer / largest for layer in edges]
        nodes = [
            _shades(everywhere[l], region.p, logistic=l > 0 and net.sigma[l].name == "logistic") for l in range(net.L)
        ]
        self.network.draw([FEATURES[name][0] for name in run.features], nodes, edges, sizes)
        self._draw_losses(run, pinned)

    def _draw_losses(self, run: Experiment, pinned: Sequence[Pinned]) -> None:
        """The limits move in large steps, because each move redraws the axes."""
        curves = [run.losses, *(pin.losses for pin in pinned)]
        longest = max(map(len, curves)) - 1
        epochs = next(n * 10**power for power in count(1) for n in (2, 5, 10) if n * 10**power >= longest)
        high = 10 ** np.ceil(np.log10(max(1, *(curve[0] for curve in curves))))
        low = 10 ** np.floor(np.log10(np.clip(min(map(min, curves)), 1e-6, 0.01)))
        self.curves.set_xlim(0, epochs)
        style.log_limits(self.curves, (low, high))
        for pin in pinned:
            colour = PIN_COLOURS[pin.slot]
            end = loss_line(self.curves, pin.losses, diverged=pin.diverged, color=colour, lw=1.4)
            self.curves.annotate(pin.letter, end, (3, -3), textcoords="offset points", color=colour, weight="bold")
        if run.test_losses:
            loss_line(self.curves, run.test_losses, color=TEST_COLOUR, lw=1.5, zorder=3, ls="--")
        end = loss_line(self.curves, run.losses, diverged=run.diverged, color=style.INK, lw=1.8)
        self.curves.plot(*end, "o", color=style.INK, ms=4, clip_on=False)


def _shades(values: Array, p: int, *, logistic: bool) -> Array:
    """A layer's outputs on the grid as one small map for each node. White is 0, or ½ for a logistic node."""
    centred = 2 * values - 1 if logistic else values / np.maximum(1, np.abs(values).max(axis=0))
    maps: Array = (0.5 + centred.T / 2).reshape(-1, GRID ** (p - 1), GRID)[:, ::3, ::3]
    return maps

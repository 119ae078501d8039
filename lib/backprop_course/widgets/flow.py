"""How the size of δ changes on its way back through a deep network that has not yet been trained."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import ipywidgets
import numpy as np

from ..activations import ACTIVATIONS, Activation
from ..arguments import Array
from ..network import Network
from ..plots import style
from ..plots.curves import activation_name, delta_sizes
from ..propagation import backprop, forward
from . import controls, verdicts
from .base import Widget, note
from .canvas import Canvas

SAMPLES = 32


def gradient_flow(
    *,
    depth: int = 8,
    activation: str | Activation = "logistic",
    scale: float = 1.0,
    width: int = 16,
    seed: int = 0,
    hide: Iterable[str] = (),
) -> Widget:
    """‖δ^(l)‖ by layer at initialisation, beside the slopes σ′(z^(l)) that δ is multiplied by.

    The network has `depth` layers of `width` nodes, and sees 32 random inputs with random targets of 0 or 1.
    """
    return GradientFlow(depth, activation, scale, width, seed, hide)


class GradientFlow(Widget):
    name = "gradient_flow"
    summary = "The size of δ in each layer of a deep network, and the slopes of its activations"

    def __init__(
        self, depth: int, activation: str | Activation, scale: float, width: int, seed: int, hide: Iterable[str]
    ) -> None:
        canvas = Canvas(226)
        self.norms = canvas.panel(46, 36, 284, 168, "‖δ⁽ˡ⁾‖, computed from right to left", xlabel="layer l")
        self.slopes = canvas.panel(432, 36, 208, 168, "Slopes σ′(z⁽ˡ⁾), and their mean", xlabel="layer l")
        style.log_limits(self.norms, (0.1, 10))
        self.norms.grid(axis="y", color=style.GRID)
        self.slopes.set_ylim(-0.06, 1.06)
        for ax in (self.norms, self.slopes):
            style.counting(ax, 6)
        whole = partial(controls.between, whole=True)
        rows = [
            [
                controls.numeric("depth", "Depth L", depth, range(2, 21), whole(2, 50)),
                controls.activation_choice(activation, ipywidgets.ToggleButtons),
            ],
            [
                controls.scale_choice(scale),
                controls.numeric("width", "Width", width, [2, 4, 8, 16, 32, 64], whole(1, 256), ipywidgets.Dropdown),
                controls.seed_menu(seed),
            ],
        ]
        super().__init__(canvas, rows, hide)

    def _measure(self, activation: str | Activation) -> tuple[Network, Array, Array]:
        """The network, its inputs, and ‖δ^(l)‖ for each layer."""
        rng, shape = np.random.default_rng(self["seed"]), (SAMPLES, self["width"])
        X, Y = rng.normal(size=shape), rng.integers(2, size=shape)
        net = Network.random([self["width"]] * (self["depth"] + 1), activation, seed=rng, scale=self["scale"])
        return net, X, delta_sizes(backprop(net, X, Y))

    def draw(self) -> str:
        net, X, sizes = self._measure(self["activation"])
        layers = np.arange(1, net.L + 1)
        powers = np.log10(sizes[(sizes > 0) & np.isfinite(sizes)])
        low = 10.0 ** (6 * np.floor(powers.min(initial=-1) / 6))  # large steps, so that the axis seldom moves
        high = 10.0 ** (2 + 6 * np.ceil((powers.max(initial=0) - 2) / 6))
        if self.norms.get_ylim() != (low, high):
            self.norms.set_ylim(low, high)
            decades = np.arange(round(np.log10(low)), round(np.log10(high)) + 1)
            self.norms.set_yticks(10.0 ** decades[decades % (2 * (1 + len(decades) // 15)) == 0])
        for ax in (self.norms, self.slopes):
            ax.set_xlim(0.5, net.L + 0.5)
        others = {name: self._measure(name)[2] for name in ACTIVATIONS if name != self["activation"]}
        self._draw_others(layers, others)
        zero = sizes == 0
        self.norms.plot(layers, np.where(zero, np.nan, sizes), "o-", color=style.LOSS, mec="white", lw=2.4, ms=7)
        self.norms.plot(layers[zero], sizes[zero] + low, "X", color=style.LOSS, mec="white", ms=9, clip_on=False)

        slopes = np.array(verdicts.slopes(net, forward(net, X))).reshape(net.L, -1)
        some = slopes[:, :64]
        spread = layers[:, None] + np.linspace(-0.3, 0.3, some.shape[1])
        self.slopes.plot(spread.ravel(), some.ravel(), "o", color=style.SLOPE, ms=2.4, mew=0, alpha=0.5)
        self.slopes.plot(layers, slopes.mean(axis=1), "o-", color=style.INK, lw=1.4, ms=3.5)
        return self._describe(sizes)

    def _draw_others(self, layers: Array, others: dict[str, Array]) -> None:
        """The other activations, for comparison, with a key in the margin."""
        looks = zip(others.items(), ["-", "--", ":", "-."], [0.74, 0.58, 0.42, 0.26])
        key: list[tuple[str, dict[str, Any], float]] = [
            (activation_name(self["activation"]), {"color": style.LOSS, "lw": 2.4}, 0.9)
        ]
        for (name, sizes), dashes, height in looks:
            look: dict[str, Any] = {"color": style.MUTED, "lw": 1.1, "ls": dashes}
            self.norms.plot(layers, np.where(sizes == 0, np.nan, sizes), **look)
            key.append((activation_name(name), look, height))
        for name, look, height in key:
            place = self.norms.transAxes
            self.norms.plot([1.03, 1.15], [height] * 2, transform=place, clip_on=False, **look)
            self.norms.text(
                1.03, height + 0.025, name[:8], transform=place, size=style.TEXT, color=look["color"], parse_math=False
            )

    def _describe(self, sizes: Array) -> str:
        if not sizes[0]:
            cause = "every weight is zero" if self["scale"] == 0 else "a later layer's slopes are all zero"
            return note(
                f"<b>δ is exactly zero</b> at the crosses, because {cause}. Those layers stay put.", warning=True
            )
        ratio = sizes[0] / sizes[-1]
        facts = (
            f"Each layer back multiplies ‖δ‖ by about <b>{ratio ** (1 / (len(sizes) - 1)):.2g}</b>, "
            f"so layer 1 gets {style.number(ratio)} times the δ of layer {len(sizes)}. "
        )
        if ratio < 0.01:
            return note(facts + "<b>The gradient vanishes:</b> the early layers hardly learn.", warning=True)
        if not ratio < 100:
            return note(facts + "<b>The gradient explodes:</b> no one τ suits every layer.", warning=True)
        return note(facts + "The gradient reaches every layer.")

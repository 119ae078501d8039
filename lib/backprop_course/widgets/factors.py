"""The three factors that multiply to give one neuron's gradient."""

from collections.abc import Iterable

import numpy as np

from ..activations import Activation
from ..network import Network
from ..plots import style
from ..plots.curves import cross_hairs, make_room, tangent
from ..plots.style import number
from ..plots.wiring import draw_shapes, rounded, write
from ..propagation import backprop, forward
from . import controls
from .base import Widget, note
from .canvas import Canvas
from .notation import factor, math, tint
from .verdicts import FLAT


def delta_factors(
    *,
    w: float = 0.5,
    b: float = -1.0,
    x: float = 1.5,
    y: float = 1.0,
    activation: str | Activation = "logistic",
    hide: Iterable[str] = (),
) -> Widget:
    """The three factors of ∂ℓ/∂w for a neuron with one input, and their product as the slope of the loss."""
    return DeltaFactors(w, b, x, y, activation, hide)


class DeltaFactors(Widget):
    name = "delta_factors"
    summary = "One neuron's output, the three factors of its gradient as bars, and the loss against the weight"

    def __init__(
        self, w: float, b: float, x: float, y: float, activation: str | Activation, hide: Iterable[str]
    ) -> None:
        canvas = Canvas(206)
        self.output = canvas.panel(36, 36, 164, 148, "ŷ = σ(z), and the target y", xlabel="z = w x + b")
        self.bars = canvas.panel(220, 36, 210, 148, "Three factors, and their product")
        self.loss = canvas.panel(476, 36, 164, 148, "ℓ, and its slope ∂ℓ/∂w", xlabel="w")
        self.loss.set_xlim(-4.2, 4.2)
        self.bars.set(xlim=(-0.5, 3.7), ylim=(-3.7, 3.7), yticks=[])
        self.bars.set_xticks([0, 1.1, 2.05, 3.1], ["2(ŷ − y)", "× σ′(z)", "× x", "= ∂ℓ/∂w"])
        self.bars.tick_params(length=0, labelcolor=style.INK)
        self.bars.spines[:].set_visible(False)
        self.bars.axhline(0, color=style.FAINT, lw=0.8)
        cross_hairs(self.output)
        rows = [
            [
                controls.tenths("w", "Weight w", w, -4, 4),
                controls.tenths("b", "Bias b", b, -4, 4),
                controls.activation_choice(activation),
            ],
            [controls.tenths("x", "Input x", x, -2, 2), controls.tenths("y", "Target y", y, -1, 1)],
        ]
        super().__init__(canvas, rows, hide)

    def draw(self) -> str:
        w, b, x, y = (self[name] for name in "wbxy")
        net = Network([[[w]]], [[b]], self["activation"])
        sigma, trace, grads = net.activation, forward(net, [x]), backprop(net, [x], [y])
        z, y_hat, slope = trace.z[1].item(), trace.a[1].item(), float(sigma.derivative(trace.z[1])[0])
        error, delta, gradient = 2 * (y_hat - y), grads.delta[1].item(), grads.W[1].item()

        reach = 6 if abs(z) <= 6 else 12
        grid = np.linspace(-reach, reach, 241)
        self.output.set_xlim(-1.05 * reach, 1.05 * reach)
        make_room(self.output, np.append(sigma(grid), y))
        self.output.plot(grid, sigma(grid), color=style.INK, lw=1.8)
        self.output.axhline(y, color=style.LOSS, lw=1, ls="--")
        self.output.plot([z, z], [y, y_hat], color=style.LOSS, lw=3)
        tangent(self.output, z, y_hat, slope, style.SLOPE, reach=0.35 * reach)

        self._draw_bars([error, slope, x, gradient])

        weights = np.linspace(-4, 4, 241)
        losses = (sigma(weights * x + b) - y) ** 2
        top = 4.0 ** np.ceil(np.log2(max(1, (y_hat - y) ** 2, np.nanmedian(losses))) / 2)
        self.loss.set_ylim(-0.1 * top, 1.1 * top)
        self.loss.plot(weights, losses, color=style.MUTED, lw=1.8)
        tangent(self.loss, w, (y_hat - y) ** 2, gradient, style.INK, reach=1.2)

        symbols = [tint("2(<i>ŷ</i> − <i>y</i>)", "loss"), tint("σ′(<i>z</i>)", "slope"), tint("<i>x</i>", "input")]
        values = [tint(factor(error, 3), "loss"), tint(factor(slope, 3), "slope"), tint(factor(x, 1), "input")]
        product = f"∂ℓ/∂<i>w</i> = {' '.join(symbols)} = {' × '.join(values)} = <b>{number(gradient, 3)}</b>"
        if abs(slope) < FLAT and abs(error) > 0.5:
            remark = "The error is large, but σ is flat here, so the neuron barely learns."
        elif gradient == 0:
            remark = "One factor is zero, so w would stay where it is."
        else:
            remark = f"A step against the gradient would {'raise' if gradient < 0 else 'lower'} w."
        return math(product, centred=True) + note(
            f"The first two make δ = {number(delta, 3)}, which is ∂ℓ/∂b. {remark}"
        )

    def _draw_bars(self, values: list[float]) -> None:
        places, heights = self.bars.get_xticks(), np.array(values) / max(1, np.abs(values).max() / 3)
        bars = [rounded(at, height / 2, 0.6, abs(height), radius=1e-3) for at, height in zip(places, heights)]
        colours = [style.LOSS, style.SLOPE, style.INPUT, style.INK]
        draw_shapes(self.bars, bars, facecolors=colours, edgecolors="none", zorder=3)
        for at, height, value in zip(places, heights, values):
            write(self.bars, at, height + (0.45 if value >= 0 else -0.45), number(value))

"""An activation with its tangent, beside its derivative."""

from collections.abc import Iterable

import ipywidgets
import numpy as np

from ..activations import Activation, get_activation
from ..plots import style
from ..plots.curves import cross_hairs, make_room, tangent, without_jumps
from ..plots.style import number
from . import controls
from .base import Widget, note
from .canvas import Canvas
from .notation import math, tint
from .verdicts import FLAT


def activation_tangent(
    *, activation: str | Activation = "logistic", z: float = 1.0, hide: Iterable[str] = ()
) -> Widget:
    """σ with its tangent at z, beside σ′, whose height there is that tangent's slope."""
    return ActivationTangent(activation, z, hide)


class ActivationTangent(Widget):
    name = "activation_tangent"
    summary = "An activation with its tangent at z, beside its derivative"

    def __init__(self, activation: str | Activation, z: float, hide: Iterable[str]) -> None:
        canvas = Canvas(226)
        self.function = canvas.panel(40, 36, 272, 168, "σ(z), and its tangent", xlabel="z")
        self.derivative = canvas.panel(368, 36, 272, 168, "σ′(z), the slope of that tangent", xlabel="z")
        for ax in (self.function, self.derivative):
            ax.set_xlim(-6.2, 6.2)
            cross_hairs(ax)
        row = [controls.tenths("z", "z", z, -6, 6), controls.activation_choice(activation, ipywidgets.ToggleButtons)]
        super().__init__(canvas, [row], hide)

    def draw(self) -> str:
        sigma, z, grid = get_activation(self["activation"]), self["z"], np.linspace(-6, 6, 481)
        a, slope = (float(f(np.array([z], dtype=float))[0]) for f in (sigma.function, sigma.derivative))
        curve, slopes = sigma(grid), without_jumps(sigma.derivative(grid))
        make_room(self.function, curve)
        make_room(self.derivative, slopes)
        self.function.plot(grid, curve, color=style.INK, lw=2)
        tangent(self.function, z, a, slope, style.SLOPE, reach=1.8)
        self.derivative.plot(grid, slopes, color=style.SLOPE, lw=2.4)
        self.derivative.plot([z, z], [0, slope], ":", color=style.INK, lw=1.2)
        self.derivative.plot(z, slope, "o", color=style.INK, mec="white", mew=1.5, ms=9)
        if sigma.name == "relu" and z == 0:
            remark = "At the kink any slope from 0 to 1 is a subgradient. The library takes 0."
        elif abs(slope) < FLAT:
            remark = "σ is flat here. A change in z does next to nothing, so next to no gradient passes back."
        else:
            remark = f"A small change in z moves σ(z) by {number(slope, 3)} times as much."
        at = f"({number(z, 1)})"
        values = f"σ{at} = {number(a, 3)} &emsp; {tint(f'σ′{at} = {number(slope, 3)}', 'slope')}"
        return math(values, centred=True) + note(remark)

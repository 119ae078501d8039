"""How accurate finite differences are, and what each way of getting a gradient costs."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import arguments
from ..arguments import Array
from . import style


def error_against_h(hs: ArrayLike, errors: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """Each of {method: its error at each h}, on logarithmic axes. An error of exactly 0 leaves a gap."""
    ax = _labelled_curves(ax, arguments.numbers("hs", hs), "errors", errors)
    style.log_scale(ax, "x", ticks=9)
    ax.set(xlabel="nudge h", ylabel="error in the derivative")
    return ax


def cost_against_size(depths: ArrayLike, costs: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """Each of {method: its multiplications at each depth L}, on a logarithmic scale."""
    depths = arguments.numbers("depths", depths)
    ax = _labelled_curves(ax, depths, "costs", costs)
    ax.set(xlabel="layers L", ylabel="multiplications for one gradient", xticks=depths)
    return ax


def _labelled_curves(ax: Axes | None, across: Array, name: str, curves: Mapping[str, ArrayLike]) -> Axes:
    values = {label: arguments.vector(f"{name}[{label!r}]", curves[label], across.size, np.float64) for label in curves}
    ax = style.axes(ax, (6.0, 3.6))
    for (label, up), colour, marker in zip(values.items(), cycle(style.SERIES), cycle(style.MARKERS)):
        ax.plot(across, np.where(up > 0, up, np.nan), color=colour, marker=marker, ms=4, lw=1.6, label=label)
    style.log_scale(ax)
    ax.grid(axis="y", color=style.GRID)
    ax.legend(frameon=False)
    return ax

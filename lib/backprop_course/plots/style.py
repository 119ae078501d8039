"""The course's colours, and the look that all of its figures share.

Nothing here touches `rcParams`, so a reader's own figures stay as they were.
"""

import math
from typing import Literal

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

# The three factors of the chain rule: ∂ℓ/∂ŷ, σ′(z) and x.
LOSS, SLOPE, INPUT = "#D55E00", "#009E73", "#3B7DD8"

# Whatever has a sign or a class: weights, outputs and labels.
NEGATIVE, POSITIVE = "#7A49AE", "#BF8000"
SIGNED = LinearSegmentedColormap.from_list("signed", ["#C0A6E2", "#FAFAFA", "#F3C566"])

INK, MUTED, FAINT, GRID = "#22272E", "#5F6772", "#C9CED6", "#ECEEF1"
SERIES = (INK, NEGATIVE, POSITIVE, "#2FA4CF", "#CC6699", "#7F8C3A")
MARKERS = "osD^vP"  # one for each of SERIES, so that colour is not the only cue

TEXT = 12  # points, in a widget: 22 pixels on a slide of 1280 × 720, which the back row can read

_DIGITS = "0123456789-"
_ABOVE = str.maketrans(_DIGITS + "()l", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁽⁾ˡ")
_BELOW = str.maketrans(_DIGITS, "₀₁₂₃₄₅₆₇₈₉₋")


def axes(ax: Axes | None = None, size: tuple[float, float] = (5.2, 3.4)) -> Axes:
    """`ax` in the course's style, or new Axes of this size in inches."""
    if ax is None:
        ax = plt.figure(figsize=size, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(FAINT)
    ax.tick_params(which="both", color=FAINT, labelcolor=MUTED, length=3)
    ax.xaxis.label.set_color(INK)
    ax.yaxis.label.set_color(INK)
    return ax


def panels(n: int, width: float = 4.2, height: float = 3.2) -> list[Axes]:
    """A new figure with a row of n styled Axes, each of this size in inches."""
    figure = plt.figure(figsize=(n * width, height), layout="constrained")
    return [axes(ax) for ax in figure.subplots(1, n, squeeze=False)[0]]


def log_scale(ax: Axes, which: str = "y", *, ticks: int = 7) -> None:
    """Make the x or y axis logarithmic, with labels in plain text, which draws faster than mathtext."""
    ax.set(**{f"{which}scale": "log"})
    axis = ax.xaxis if which == "x" else ax.yaxis
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1,) if high >= 50 * low else (1, 2, 5), numticks=ticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: _power_of_ten(value)))
    axis.set_minor_locator(NullLocator())


def log_limits(ax: Axes, limits: tuple[float, float], which: str = "y", *, ticks: int = 7) -> None:
    """A logarithmic axis with these limits. One that has them already is left alone, which saves a frame's time."""
    if (ax.get_xlim() if which == "x" else ax.get_ylim()) != limits:
        ax.set(**{f"{which}lim": limits})
        log_scale(ax, which, ticks=ticks)


def counting(ax: Axes, gaps: int | Literal["auto"] = "auto") -> None:
    """Put the x axis's ticks at round whole numbers, with at most this many gaps between them."""
    ax.xaxis.set_major_locator(MaxNLocator(gaps, integer=True, steps=[1, 2, 5, 10]))


def _power_of_ten(value: float) -> str:
    exponent = math.log10(value) if value > 0 else 0
    return f"10{above(round(exponent))}" if abs(exponent) > 3.5 and f"{value:.1e}"[:3] == "1.0" else f"{value:g}"


def number(value: float, decimals: int = 2) -> str:
    """A short number with a true minus sign. Only zero is ever shown as zero."""
    if value == 0:
        return "0"
    if 0.5 * 10**-decimals <= abs(value) < 1000:
        text = f"{value:.{decimals if abs(value) < 10 else 1}f}"
    else:
        text = f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return text.replace("-", "−")


def above(text: object) -> str:
    """Digits and brackets as a superscript: "(2)" gives "⁽²⁾"."""
    return str(text).translate(_ABOVE)


def below(text: object) -> str:
    """Digits as a subscript."""
    return str(text).translate(_BELOW)

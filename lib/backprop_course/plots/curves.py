"""Curves: the loss during training, an activation with its slope, and the size of δ by layer."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ..activations import Activation, get_activation
from ..arguments import Array
from ..propagation import Gradients
from ..runs import Run
from . import style

Curve = Run | ArrayLike


def loss_curves(
    curves: Curve | Sequence[Run] | Mapping[str, Curve],
    ax: Axes | None = None,
    *,
    log: bool = True,
    xlabel: str = "epoch",
) -> Axes:
    """The loss of a run, of a sweep's runs, or of each of {label: run or losses}.

    A held-out loss is dashed. A run that diverged leaves through the top, at a cross.
    """
    ax = style.axes(ax)
    labelled = _labelled(curves)
    blown_up = []
    for (label, curve), colour, marker in zip(labelled.items(), cycle(style.SERIES), cycle(style.MARKERS)):
        losses = curve.losses if isinstance(curve, Run) else np.asarray(curve, dtype=float)
        if isinstance(curve, Run) and curve.diverged:
            blown_up.append((losses, colour, f"{label or 'loss'} (diverged)"))
            continue
        held_out = curve.held_out_losses if isinstance(curve, Run) else None
        look: dict[str, Any] = {"marker": marker, "markevery": [len(losses) - 1], "ms": 5} if label else {}
        ax.plot(losses, color=colour, lw=2, label=label or (None if held_out is None else "training"), **look)
        if held_out is not None:
            ax.plot(held_out, color=colour, lw=1.5, ls="--", label=f"{label}, held out" if label else "held out")
    for losses, _, _ in blown_up:  # keep room for where it began, but not for where it went
        ax.update_datalim([(0, losses[0]), (len(losses), losses[0] * (100 if log else 2))])
    ax.autoscale_view()
    if log:
        style.log_scale(ax)
    ax.set(xlabel=xlabel, ylabel="mean loss", ylim=ax.get_ylim())
    for losses, colour, label in blown_up:
        loss_line(ax, losses, diverged=True, color=colour, lw=2, label=label)
    style.counting(ax)
    ax.grid(axis="y", color=style.GRID)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False)
    return ax


def draw_line(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """A line within the limits that `ax` has, in half the time of `ax.plot`, which also works out new limits."""
    if np.size(x):
        ax.add_artist(Line2D(np.atleast_1d(x), np.atleast_1d(y), **look))


def loss_line(ax: Axes, losses: ArrayLike, *, diverged: bool = False, **look: Any) -> tuple[float, float]:
    """One curve within the limits that `ax` has, with a cross where it diverged. Gives the point where it ends."""
    low, high = ax.get_ylim()
    shown = np.maximum(losses, low)
    if diverged:
        last = np.flatnonzero(shown < high).max(initial=-1)
        shown = np.append(shown[: last + 1], high)
        ax.plot(len(shown) - 1, high, "X", color=look["color"], ms=10, mec="white", clip_on=False, zorder=5)
    draw_line(ax, np.arange(len(shown)), shown, **look)
    return len(shown) - 1, min(float(shown[-1]), high)


def _labelled(curves: Curve | Sequence[Run] | Mapping[str, Curve]) -> dict[str, Any]:
    if isinstance(curves, Mapping):
        return {str(label): curve for label, curve in curves.items()}
    if isinstance(curves, (list, tuple)) and (runs := [run for run in curves if isinstance(run, Run)]):
        labels = ["τ(t)" if callable(run.tau) else f"τ = {run.tau:g}" for run in runs]
        if len(set(labels)) < len(labels):
            labels = [f"run {i}, {label}" for i, label in enumerate(labels, start=1)]
        return dict(zip(labels, runs))
    return {"": curves}


def activation_curves(activation: str | Activation = "logistic", ax: Axes | None = None) -> Axes:
    """σ(z), and σ′(z) dashed, for z from −4 to 4."""
    ax, sigma = style.axes(ax, (4.2, 3.2)), get_activation(activation)
    z = np.linspace(-4, 4, 401)
    cross_hairs(ax)
    ax.plot(z, sigma(z), color=style.INK, lw=2.2, label="σ(z)")
    ax.plot(z, without_jumps(sigma.derivative(z)), color=style.SLOPE, lw=2.2, ls=(0, (3, 1.5)), label="σ′(z)")
    ax.set(xlabel="z", title=activation_name(sigma))
    ax.legend(frameon=False, loc="upper left")
    return ax


def activation_name(activation: str | Activation) -> str:
    """An activation's name, as it is written in a sentence."""
    name = get_activation(activation).name
    return "ReLU" if name == "relu" else name


def without_jumps(values: Array) -> Array:
    """A curve's values with a gap at each jump, such as that of ReLU's slope, so that no wall is drawn there."""
    values = np.array(values, dtype=float)
    values[1:][np.abs(np.diff(values)) > 0.3 * np.ptp(values)] = np.nan
    return values


def make_room(ax: Axes, values: Array) -> None:
    """Make room for these values and for 0 to 1, in whole numbers so that the limits seldom change."""
    finite = values[np.isfinite(values)]
    low, high = np.floor(finite.min(initial=0)), np.ceil(finite.max(initial=1))
    ax.set_ylim(low - 0.12 * (high - low), high + 0.12 * (high - low))


def cross_hairs(ax: Axes) -> None:
    """Faint lines through the origin."""
    ax.axhline(0, color=style.FAINT, lw=0.8, zorder=1)
    ax.axvline(0, color=style.FAINT, lw=0.8, zorder=1)


def tangent(ax: Axes, x: float, y: float, slope: float, colour: str, reach: float = 1.5) -> None:
    """A dot at (x, y), and the line through it with this slope."""
    run = np.array([-reach, reach])
    ax.plot(x + run, y + slope * run, color=colour, lw=2.6, solid_capstyle="round", zorder=3)
    ax.plot(x, y, "o", color=style.INK, mec="white", mew=1.5, ms=9, zorder=4)


def delta_sizes(grads: Gradients) -> Array:
    """‖δ^(l)‖ for l = 1 … L. For a batch, the mean over its samples."""
    return np.array([np.linalg.norm(grads.delta[l], axis=-1).mean() for l in sorted(grads.delta)])


def delta_norms(grads: Gradients | Mapping[str, Gradients], ax: Axes | None = None) -> Axes:
    """‖δ^(l)‖ against l, from what `backprop` returns or from each of {label: that}. A cross marks δ = 0."""
    ax = style.axes(ax)
    labelled = grads if isinstance(grads, Mapping) else {"": grads}
    ax.update_datalim([(1, 1)])  # a log axis needs one positive number, even if every δ is zero
    for (label, gradients), colour, marker in zip(labelled.items(), cycle(style.SERIES), cycle(style.MARKERS)):
        sizes = delta_sizes(gradients)
        layers, zero = np.arange(1, len(sizes) + 1), sizes == 0
        ax.plot(layers, np.where(zero, np.nan, sizes), color=colour, marker=marker, ms=5, lw=2, label=label)
        if zero.any():
            floor = ax.get_xaxis_transform()
            ax.plot(layers[zero], 0.03 + sizes[zero], "x", color=colour, mew=2, transform=floor, label="exactly 0")
    style.log_scale(ax)
    ax.set(xlabel="layer l", ylabel="‖δ⁽ˡ⁾‖")
    style.counting(ax)
    ax.grid(axis="y", color=style.GRID)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False)
    return ax

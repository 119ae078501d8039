"""SGD's path over the loss surface of a straight-line fit."""

from collections.abc import Iterable

import ipywidgets
import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ..arguments import Array
from ..losses import SQUARED_ERROR
from ..network import Network
from ..plots import style
from ..plots.curves import loss_line
from ..plots.wiring import write
from ..runs import BLOW_UP
from ..training import epoch_order, sgd_step
from . import controls, verdicts
from .base import Widget, note
from .canvas import Canvas
from .controls import Choice

N = 20  # samples
START = -1.2, -1.5  # w and b
SAMPLING = {"shuffle": "reshuffle", "uniform": "uniform", "full": "whole gradient"}


def sgd_path(
    *,
    tau: float = 0.05,
    sampling: str = "shuffle",
    epochs: int = 3,
    decay: bool = False,
    seed: int = 0,
    hide: Iterable[str] = (),
) -> Widget:
    """SGD fitting ŷ = w x + b to 20 samples: the line, the path of (w, b), and the loss after every step.

    `sampling` is "shuffle", "uniform", or "full" for the whole gradient. With `decay` the step size is τ / (1 + t/n).
    """
    return SgdPath(tau, sampling, epochs, decay, seed, hide)


class SgdPath(Widget):
    name = "sgd_path"
    summary = "A line fitted to data, the path of SGD over the loss surface, and the loss after each step"

    def __init__(self, tau: float, sampling: str, epochs: int, decay: bool, seed: int, hide: Iterable[str]) -> None:
        rng = np.random.default_rng(1)
        self.x = np.linspace(-1, 1.6, N)
        self.y = 1.2 * self.x + 0.5 + rng.normal(0, 1.0, N)
        self.best = np.polyfit(self.x, self.y, 1)
        self.least = float(self.loss(*self.best))
        canvas = Canvas(226)
        self.fit = canvas.panel(40, 36, 132, 168, "Samples and line", xlabel="x", ylabel="y")
        self.surface = canvas.panel(218, 36, 194, 168, "Path over the loss ℓ(w, b)", xlabel="w", ylabel="b")
        self.curve = canvas.panel(462, 36, 172, 168, "Loss after each step", xlabel="step t", ylabel="mean loss ℓ")
        self._draw_scenery()
        rows = [
            [
                controls.tau_slider(tau, 0.003, 1.5),
                Choice("sampling", "Sampling", sampling, SAMPLING, ipywidgets.ToggleButtons),
            ],
            [
                controls.numeric("epochs", "Epochs", epochs, range(1, 11), controls.between(1, 50, whole=True)),
                Choice("decay", "Schedule", decay, {False: "constant τ", True: "τ / (1 + t/n)"}),
                controls.seed_menu(seed),
            ],
        ]
        super().__init__(canvas, rows, hide)

    def loss(self, w: Array, b: Array) -> Array:
        """ℓ(w, b), for arrays of w and b."""
        squares = (np.multiply.outer(w, self.x) + np.expand_dims(b, -1) - self.y) ** 2
        return np.asarray(squares.mean(axis=-1))

    def _draw_scenery(self) -> None:
        self.fit.set(xlim=(-1.2, 1.8), ylim=(-3.5, 3.5))
        self.fit.plot(self.x, self.y, "o", color=style.NEGATIVE, mec="white", mew=0.5, ms=5.5)
        self.fit.axline((0, START[1]), slope=START[0], color=style.FAINT, lw=1.5)
        self.surface.set(xlim=(-1.8, 3.4), ylim=(-2, 2.4))
        w, b = np.meshgrid(np.linspace(-1.8, 3.4, 80), np.linspace(-2, 2.4, 80))
        shades = LinearSegmentedColormap.from_list("height", ["#FFFFFF", "#C5CCD8"])
        self.surface.contourf(w, b, np.sqrt(self.loss(w, b) - self.least), levels=12, cmap=shades)
        self.surface.plot(*START, "s", color=style.INK, ms=5)
        self.surface.annotate("start", START, (6, -8), textcoords="offset points", size=style.TEXT)
        style.log_limits(self.curve, (0.17, 30))
        self.curve.set_yticks([0.3, 1, 3, 10, 30])
        self.curve.axhline(self.least, color=style.MUTED, lw=1, ls="--")
        floor = self.curve.get_yaxis_transform()
        write(self.curve, 0.03, self.least * 0.76, "least possible", style.MUTED, ha="left", transform=floor)
        style.counting(self.curve, 4)

    def path(self) -> Array:
        """(w, b) before the first step and after each one, as rows."""
        net, rng = Network([[[START[0]]]], [[START[1]]], "linear"), np.random.default_rng(self["seed"])
        W, b, points = net.W, net.bias_columns(), [START]
        if self["sampling"] == "full":
            picks = np.tile(np.arange(N), (N * self["epochs"], 1))
        else:
            picks = np.concatenate([epoch_order(N, self["sampling"], rng) for _ in range(self["epochs"])])[:, None]
        for t, i in enumerate(picks, start=1):
            tau = self["tau"] / (1 + t / N) if self["decay"] else self["tau"]
            sgd_step(W, b, net.sigma, SQUARED_ERROR, self.x[None, i], self.y[None, i], tau)
            points.append((W[1].item(), b[1].item()))
            if not np.abs(points[-1]).max() < BLOW_UP**0.5:
                break
        return np.array(points)

    def draw(self) -> str:
        path, steps = self.path(), N * self["epochs"]
        losses, (w, b) = self.loss(*path.T), path[-1]
        diverged = len(path) <= steps or losses[-1] > 100 * losses[0]
        self.curve.set_xlim(0, steps)
        loss_line(self.curve, losses, diverged=diverged, color=style.LOSS, lw=1.6)
        self.surface.plot(*path.T, "o-", color=style.LOSS, lw=1.2, ms=2.4)
        self.surface.plot(*self.best, "*", color=style.INK, mec="white", mew=0.6, ms=12, zorder=6)
        if diverged:
            return note(verdicts.diverged(self["tau"], f"within {len(path) - 1} steps"), warning=True)
        self.surface.plot(w, b, "o", mfc="white", mec=style.LOSS, mew=2, ms=11, zorder=5)
        self.fit.axline((0, b), slope=w, color=style.LOSS, lw=2.2)
        cost = steps * (N if self["sampling"] == "full" else 1)
        return note(
            f"After {steps} steps, which took {cost} one-sample gradients, the loss is <b>{losses[-1]:.3f}</b>. "
            f"The least possible, at the star, is {self.least:.3f}. "
            f"The loss rose on {np.sum(np.diff(losses) > 1e-12)} of the steps."
        )

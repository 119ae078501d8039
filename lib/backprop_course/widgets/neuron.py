"""One neuron trained by SGD, for every step size at once."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import ipywidgets
import numpy as np

from ..activations import Activation
from ..arguments import Array
from ..network import Network
from ..plots import style
from ..plots.curves import draw_line, loss_line
from ..plots.maps import Region, draw_points, draw_predictions, mark_diverged
from ..propagation import forward
from ..runs import Run
from ..training import sweep
from . import controls, verdicts
from .base import Widget, note
from .canvas import QUICK_DPI, Canvas
from .data import MADE, OWN, Data, data_menu, own_samples, usual_noise

OVERLAP = 0.42  # the blobs' noise. If a line separated them perfectly, the largest τ would always be the best.
_THIS_RUN: dict[str, Any] = {"color": style.LOSS, "mec": "white", "ms": 9, "clip_on": False}


def neuron_training(
    *,
    tau: float = 0.1,
    activation: str | Activation = "logistic",
    data: Data = "blobs",
    epochs: int = 30,
    seed: int = 0,
    hide: Iterable[str] = (),
) -> Widget:
    """One neuron's loss curve and decision boundary, for a step size τ and an activation."""
    return NeuronTraining(tau, activation, data, epochs, seed, hide)


@dataclass(frozen=True)
class Sweep:
    """A data set, and the run on it for each τ."""

    X: Array
    Y: Array
    region: Region
    runs: dict[float, Run]


class NeuronTraining(Widget):
    name = "neuron_training"
    summary = "One neuron's loss by epoch, its final loss against the step size, and its decision boundary"

    def __init__(
        self, tau: float, activation: str | Activation, data: Data, epochs: int, seed: int, hide: Iterable[str]
    ) -> None:
        self.own, self.seed = own_samples(data), controls.seed_menu(seed).value
        self.epochs = int(controls.between(1, 500, whole=True)("epochs", epochs))
        self.sweeps: dict[object, Sweep] = {}
        canvas = Canvas(234, QUICK_DPI)
        self.curve = canvas.panel(54, 36, 190, 176, "Loss while training", xlabel="epoch", ylabel="mean loss ℓ")
        self.final = canvas.panel(262, 36, 156, 176, "Final loss, for each τ", xlabel="step size τ")
        self.map = canvas.panel(466, 36, 176, 176, "Output ŷ and boundary")
        self.curve.set_xlim(0, self.epochs * 1.03)
        style.counting(self.curve, 4)
        self.final.tick_params(labelleft=False)
        row = [
            controls.tau_slider(tau, 0.001, 100),
            controls.activation_choice(activation, ipywidgets.ToggleButtons),
            data_menu(data, ["blobs", "xor", "circles", "moons"]),
        ]
        super().__init__(canvas, [row], hide)

    def _sweep(self) -> Sweep:
        """Every τ on the slider is trained as one stack, so that moving the slider trains nothing."""
        taus = [tau for _, tau in self.controls["tau"].options]
        key = (self["activation"], self["data"], len(taus))
        if key not in self.sweeps:
            if self.own and self["data"] == OWN:
                X, Y = self.own
            else:
                noise = OVERLAP if self["data"] == "blobs" else usual_noise(self["data"])
                made = MADE[self["data"]](n=100, noise=noise, test_fraction=0)
                X, Y = made.X_train, made.Y_train
            net = Network.random([X.shape[1], 1], self["activation"], seed=self.seed)
            runs = sweep(net, X, Y, taus, self.epochs, seed=self.seed, progress=False)
            self.sweeps[key] = Sweep(X, Y, Region.around(X, Y), dict(zip(taus, runs)))
        return self.sweeps[key]

    def changed(self, names: Collection[str]) -> None:
        if set(names) - {"tau"}:
            self.start()

    def start(self) -> None:
        trained = self._sweep()
        region = trained.region
        region.frame(self.map)
        region.label(self.map)
        unit = max(region.high - region.low, abs(region.high), abs(region.low)) ** 2
        best = min(run.losses.min() for run in trained.runs.values()) / unit
        lowest = 0.02 if best > 0.022 else 10 ** np.floor(np.log10(np.clip(best, 1e-5, 0.01)))
        for ax in (self.curve, self.final):
            ax.set_ylim(lowest * unit, 3 * unit)
            style.log_scale(ax, ticks=8)
            if lowest > 0.01:
                ax.set_yticks(unit * np.array([0.03, 0.1, 0.3, 1, 3]))
            ax.grid(axis="y", color=style.GRID)

    def draw(self) -> str:
        trained = self._sweep()
        run = trained.runs[self["tau"]]
        end = loss_line(self.curve, run.losses, diverged=run.diverged, color=style.INK, lw=2.2)
        if not run.diverged:
            draw_line(self.curve, *end, marker="o", **_THIS_RUN)
        self._draw_final_losses(trained.runs)
        if run.diverged:
            mark_diverged(self.map)
        else:
            draw_predictions(self.map, trained.region, run.network.predict(trained.region.grid(90)))
        draw_points(self.map, trained.region, trained.X, trained.Y)
        return self._describe(trained, run)

    def _draw_final_losses(self, runs: dict[float, Run]) -> None:
        taus, (low, high) = np.array(list(runs)), self.final.get_ylim()
        style.log_limits(self.final, (taus[0] / 1.6, taus[-1] * 1.6), "x", ticks=4)
        lost = np.array([run.diverged for run in runs.values()])
        ends = np.where(lost, high, np.clip([run.losses[-1] for run in runs.values()], low, high))
        draw_line(self.final, taus[~lost], ends[~lost], marker="o", color=style.MUTED, lw=1, ms=3, clip_on=False)
        draw_line(self.final, taus[lost], ends[lost], ls="", marker="x", color=style.MUTED, ms=4, clip_on=False)
        now = list(runs).index(self["tau"])
        draw_line(self.final, [taus[now]] * 2, [low, ends[now]], ls=":", color=style.LOSS, lw=1.2)
        draw_line(self.final, taus[now], ends[now], marker="X" if lost[now] else "o", **_THIS_RUN)

    def _describe(self, trained: Sweep, run: Run) -> str:
        if run.diverged:
            return note(verdicts.diverged(self["tau"], f"in epoch {len(run.losses)}"), warning=True)
        net, losses, region = run.network, run.losses, trained.region
        facts = f"After {self.epochs} epochs the loss is <b>{losses[-1]:.3g}</b>"
        right = region.share_right(net.predict(trained.X), trained.Y)
        facts += ". " if right is None else f" and <b>{right:.0%}</b> of the samples are on the right side. "
        if reason := verdicts.out_of_reach(net, trained.Y):
            return note(facts + reason, warning=True)
        ends = {tau: np.inf if other.diverged else other.losses[-1] for tau, other in trained.runs.items()}
        best = min(ends, key=ends.__getitem__)
        close = losses[-1] <= max(1.1 * ends[best], self.curve.get_ylim()[0])
        if not close and (reason := verdicts.blocked(net, forward(net, trained.X))):
            return note(facts + reason, warning=True)
        if close and right is not None and right < 0.9:
            return note(facts + "No τ does much better: one neuron can only draw a straight boundary.")
        if close:
            return note(facts + "No τ on the slider does much better.")
        if self["tau"] < best:
            return note(facts + "A larger τ gets further.")
        return note(facts + "The steps are too long to settle: each one suits its own sample and upsets the rest.")

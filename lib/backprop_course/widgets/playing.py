"""The playground: build a network, train it, and watch what each part of it does."""

from collections.abc import Collection, Iterable, Sequence

import ipywidgets
import numpy as np

from .. import arguments, datasets
from ..activations import Activation
from ..arguments import Array
from ..datasets import Dataset
from ..network import Network
from . import controls
from .base import Widget
from .canvas import Canvas
from .commentary import caption
from .controls import SAME, Button, Choice, Control, Several, Widths
from .dashboard import MOST_PINNED, Dashboard, Pinned
from .data import MADE, OWN, Data, data_menu, own_dataset, own_samples, usual_noise
from .experiment import FEATURES, Backprop, Experiment

FRAME = 25  # milliseconds between frames, at the least
LONGEST_PLAY = 120_000  # milliseconds, so that a clock stops even if its output or its kernel has gone
KEEP_THE_RUN = {"tau", "batch_size", "edges"}  # changing any other control starts again


def playground(
    *,
    data: Data = "circles",
    noise: float | None = None,
    test_fraction: float = 0.25,
    features: Sequence[str] = ("x1", "x2"),
    hidden: Sequence[int] = (4, 3),
    activation: str | Activation = "tanh",
    output_activation: str | Activation | None = None,
    loss: str = "squared_error",
    tau: float = 0.1,
    batch_size: int = 10,
    scale: float = 1.0,
    seed: int = 0,
    edges: str = "weights",
    backprop: Backprop | None = None,
    epochs: int = 0,
    hide: Iterable[str] = (),
) -> Widget:
    """Train a network on a small data set, and watch its nodes, weights, gradients, output and loss.

    `data` is a name, a pair (X, Y) or a Dataset, with one or two inputs and one output. `backprop` is your own
    function, as in the exercise, to train with. `epochs` are trained before the first picture.
    """
    own = own_dataset(data) if isinstance(data, Dataset) else own_samples(data)
    if backprop is not None and not callable(backprop):
        raise ValueError(f"backprop must be your function itself, with no brackets after it; got {backprop!r:.80}")
    if backprop is not None and (output_activation is not None or loss != "squared_error"):
        raise ValueError("backprop takes one σ and the squared error, so leave output_activation and loss as they are")
    if loss == "cross_entropy" and output_activation not in (None, "logistic"):
        raise ValueError(f"loss='cross_entropy' needs output_activation='logistic'; got {output_activation!r}")
    source, share, menu = data_menu(data, MADE), controls.between(0, 0.9), ipywidgets.Dropdown
    noise = usual_noise(source.value) if noise is None else noise
    whose = [Choice("backprop", "Backprop", OWN, {OWN: OWN, "library": "library's"})] if backprop else []
    rows: list[list[Control]] = [
        [
            source,
            controls.numeric("noise", "Noise", noise, [0, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5], share, menu),
            controls.numeric("test_fraction", "Test", test_fraction, [0, 0.1, 0.25, 0.5, 0.75, 0.9], share, menu),
            Several("features", "Inputs", features, {name: label for name, (label, _) in FEATURES.items()}),
            Choice("edges", "Edges", edges, {"weights": "weights", "gradients": "gradients"}),
        ],
        [
            Widths("hidden", hidden),
            controls.activation_choice(activation, label="σ"),
            controls.activation_choice(output_activation or SAME, menu, "output_activation", "Output", or_same=True),
            controls.scale_choice(scale, menu),
            controls.seed_menu(seed),
            *whose,
        ],
        [
            controls.tau_slider(tau, 0.001, 10),
            controls.numeric("batch_size", "Batch", batch_size, [1, 2, 5, 10, 30, 200], arguments.whole, menu),
            Choice("loss", "Loss", loss, {"squared_error": "squared error", "cross_entropy": "cross-entropy"}),
        ],
    ]
    epochs = int(controls.between(0, 2000, whole=True)("epochs", epochs))
    return Playground(rows, own, backprop, epochs, hide)


class Playground(Widget):
    """The browser is the clock: it asks for the next frame once it has the last, and the kernel is free in between."""

    name = "playground"
    summary = "A network with what each node computes, its output over the data, and its loss by epoch"

    def __init__(
        self,
        rows: list[list[Control]],
        own_data: Dataset | tuple[Array, Array] | None,
        own_backprop: Backprop | None,
        epochs: int,
        hide: Iterable[str],
    ) -> None:
        self.own_data, self.own_backprop, self.first_epochs = own_data, own_backprop, epochs
        self.pinned: list[Pinned] = []
        self.run: Experiment | None = None
        self.dashboard = Dashboard(Canvas(226))
        buttons: list[Control] = [
            Button("play", "Play", self._toggle, "play", primary=True),
            Button("step", "Step", self._step),
            Button("reset", "Reset", self._reset),
            Button("pin", "Pin", self._pin),
            Button("unpin", "Unpin", self.pinned.clear),
        ]
        super().__init__(self.dashboard.canvas, [*rows[:-1], buttons + rows[-1]], hide)

    def start(self) -> None:
        self.clock = ipywidgets.Play(interval=FRAME, max=LONGEST_PLAY // FRAME).add_class("bp-unseen")
        self.clock.observe(lambda _: self.respond(self._tick), "value")
        self.clock.observe(self._show_playing, "playing")
        self.box.children += (self.clock,)
        self.usual_noise = usual_noise(self["data"])
        self._constrain()
        for _ in range(self.first_epochs):
            self._advance()

    def adjust(self, name: str) -> None:
        if name == "data":  # each set comes with a noise that suits it, until the user chooses one
            if self["noise"] == self.usual_noise:
                self.choose("noise", usual_noise(self["data"]))
            self.usual_noise = usual_noise(self["data"])
        self._constrain()

    def _constrain(self) -> None:
        """The exercise's backprop knows one σ and the squared error. Cross-entropy needs classes and a logistic ŷ."""
        data = self._data()
        Y = np.vstack([data.Y_train, data.Y_test])
        squared_only = self._backprop() is not None or Y.min() < 0 or Y.max() > 1
        if squared_only:
            self.choose("loss", "squared_error")
        output_fixed = self._backprop() is not None or self["loss"] == "cross_entropy"
        if output_fixed:
            self.choose("output_activation", "logistic" if self["loss"] == "cross_entropy" else SAME)
        self.controls["loss"].disabled = bool(squared_only)
        self.controls["output_activation"].disabled = output_fixed
        for toggle, name in zip(self.controls["features"].children[1:], FEATURES):
            toggle.disabled = "x2" in name and data.X_train.shape[1] == 1
        self.controls["noise"].disabled = self["data"] == OWN
        self.controls["test_fraction"].disabled = self["data"] == OWN and isinstance(self.own_data, Dataset)

    def changed(self, names: Collection[str]) -> None:
        if set(names) - KEEP_THE_RUN or (self.run and self.run.diverged and set(names) - {"edges"}):
            self.run = None

    def halt(self) -> None:
        self.clock.playing = False

    def _backprop(self) -> Backprop | None:
        return self.own_backprop if self.own_backprop and self["backprop"] == OWN else None

    def _data(self) -> Dataset:
        if self.own_data is None or self["data"] != OWN:
            return MADE[self["data"]](noise=self["noise"], test_fraction=self["test_fraction"])
        if isinstance(self.own_data, Dataset):
            return self.own_data
        return datasets.split(*self.own_data, self["test_fraction"])

    @property
    def experiment(self) -> Experiment:
        """The run for the controls as they are: its network, `net`, and its `losses` and `test_losses`."""
        if self.run is None:
            data = self._data()
            features = [name for name in self["features"] if data.X_train.shape[1] == 2 or "x2" not in name] or ["x1"]
            sizes = [len(features), *self["hidden"], 1]
            output = None if self["output_activation"] == SAME else self["output_activation"]
            net = Network.random(sizes, self["activation"], output, self["seed"], self["scale"])
            self.run = Experiment(net, data, features, self["loss"], self["seed"])
        return self.run

    def _advance(self) -> None:
        self.experiment.advance(self["tau"], self["batch_size"], self._backprop())
        if self.experiment.diverged:
            self.halt()

    def _tick(self) -> None:
        if self.clock.playing:  # not for a tick that was on its way when Pause was pressed
            self._advance()

    def _toggle(self) -> None:
        if self.experiment.diverged:
            self.run = None
        if not self.clock.playing:
            self.clock.value = 0
        self.clock.playing = not self.clock.playing

    def _show_playing(self, _: object) -> None:
        button = self.controls["play"]
        with button.hold_sync():
            button.description, button.icon = ("Pause", "pause") if self.clock.playing else ("Play", "play")

    def _step(self) -> None:
        self.halt()
        self._advance()

    def _reset(self) -> None:
        self.halt()
        self.run = None

    def _pin(self) -> None:
        """Keep this run's loss curve, with the settings that it had."""
        settings = {
            name: f"{control.description} {control.label}" if hasattr(control, "label") else ""
            for name, control in self.controls.items()
            if name != "edges"
        }
        settings["tau"] = f"τ {self['tau']:g}"
        settings["hidden"] = "-".join(map(str, self.experiment.net.sizes))
        settings["features"] = " ".join(FEATURES[name][0] for name in self.experiment.features)
        free = [slot for slot in range(MOST_PINNED) if slot not in [pin.slot for pin in self.pinned]]
        slot = free[0] if free else self.pinned.pop(0).slot
        self.pinned.append(Pinned(slot, settings, tuple(self.experiment.losses), self.experiment.diverged))

    def draw(self) -> str:
        own = self._backprop()
        self.dashboard.draw(self.experiment, self.pinned, gradients=self["edges"] == "gradients")
        wrong = self.experiment.wrong_layers(own) if own else []
        return caption(self.experiment, self.pinned, self["tau"], wrong)

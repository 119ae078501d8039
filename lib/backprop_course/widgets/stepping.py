"""A whole iteration on one small network, step by step."""

from collections.abc import Collection, Iterable

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from .. import arguments
from ..activations import Activation
from ..network import Network
from ..plots.passes import Board
from . import controls, narration
from .base import Widget
from .canvas import WIDTH, Canvas
from .controls import Button, Choice
from .iteration import Iteration, Step, example, known, steps


def stepper(
    network: Network | None = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    step: int | str = 0,
    detail: str = "node",
    activation: str | Activation | None = None,
    tau: float = 1.0,
    hide: Iterable[str] = (),
) -> Widget:
    """Forward pass, backward pass and update for one sample, a step at a time.

    `step` is a number, or a kind of step: "input", "forward", "loss", "output_delta", "sum", "transpose",
    "hidden_delta", "gradient", "update" or "result". `detail` is "node" or "layer".
    """
    return Stepper(network, x, y, step, detail, activation, tau, hide)


class Stepper(Widget):
    name = "stepper"
    summary = "A network's diagram with one sample's numbers, at one step of backpropagation"

    def __init__(
        self,
        network: Network | None,
        x: ArrayLike | None,
        y: ArrayLike | None,
        step: int | str,
        detail: str,
        activation: str | Activation | None,
        tau: float,
        hide: Iterable[str],
    ) -> None:
        self.given, self.x = example(network, x)
        q = self.given.sizes[-1]
        self.y = arguments.vector("y", [1, 0, 1, 0, 1][:q] if y is None else y, q, np.float64)
        canvas = Canvas(204)
        self.board = Board(canvas.panel(0, 0, WIDTH, canvas.height), self.given.sizes, backward=True)
        fineness = Choice("detail", "Detail", detail, {"node": "node", "layer": "layer"})
        self.steps = steps(self.given.sizes, by_node=detail == "node")
        row: list[controls.Control] = [
            Button("back", "Back", self._back, "chevron-left"),
            Button("next", "Next", self._next, "chevron-right", primary=True),
            Choice("step", "Step", self._number(step), self._positions(), ipywidgets.SelectionSlider),
            fineness,
            controls.activation_choice(self.given.activation if activation is None else activation, label="σ"),
            controls.numeric("tau", "τ", tau, [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30], look=ipywidgets.Dropdown),
            Button("reset", "Reset", self._reset),
        ]
        super().__init__(canvas, [row], hide)

    def _positions(self) -> dict[int, str]:
        return {i: f"{i}/{len(self.steps) - 1}" for i in range(len(self.steps))}

    def _number(self, step: int | str) -> int:
        firsts = {step.kind: i for i, step in reversed(list(enumerate(self.steps)))}
        return arguments.one_of("step", step, dict(reversed(firsts.items()))) if isinstance(step, str) else step

    def set(self, **values: object) -> None:
        if isinstance(kind := values.get("step"), str):  # its number depends on the detail, so that is set first
            super().set(**{name: value for name, value in values.items() if name != "step"})
            values = {"step": self._number(kind)}
        super().set(**values)

    def start(self) -> None:
        given = self.given
        output = None if given.output_activation == given.activation else given.output_activation
        self.networks = [Network(given.weights, given.biases, self["activation"], output)]  # one for each iteration

    def adjust(self, name: str) -> None:
        if name == "detail":
            now = self.steps[self["step"]]
            self.steps = steps(self.given.sizes, by_node=self["detail"] == "node")
            same = [(step.kind, step.l) for step in self.steps].index((now.kind, now.l))
            self.offer("step", self._positions(), same)

    def changed(self, names: Collection[str]) -> None:
        if "activation" in names:
            self.start()

    def _iteration(self) -> Iteration:
        return Iteration(self.networks[-1], self.x, self.y, self["tau"], t=len(self.networks))

    def _next(self) -> None:
        if self["step"] < len(self.steps) - 1:
            self.controls["step"].value += 1
        elif not (it := self._iteration()).diverged:
            self.networks.append(it.after)
            self.controls["step"].value = 0

    def _back(self) -> None:
        if self["step"] > 0:
            self.controls["step"].value -= 1
        elif len(self.networks) > 1:
            self.networks.pop()
            self.controls["step"].value = len(self.steps) - 1

    def _reset(self) -> None:
        self.start()
        self.controls["step"].value = 0

    def draw(self) -> str:
        it, done = self._iteration(), self.steps[: self["step"] + 1]
        scene, text = narration.tell(it, done[-1], known(it, done))
        weights = [it.after.W[l] if Step("update", l) in done else it.net.W[l] for l in it.net.W]
        self.board.draw(Network(weights, it.net.biases), scene)
        return text

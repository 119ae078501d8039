"""The kinds of control. Each checks its preset first, and makes its ipywidget only when asked to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import ipywidgets
import traitlets

from .. import arguments
from ..activations import ACTIVATIONS, Activation, get_activation
from ..plots.curves import activation_name

MOST_LAYERS, MOST_NODES = 6, 8  # hidden ones, in the playground
SAME = "same"  # as the output's activation: that of the hidden layers


class Control(Protocol):
    @property
    def name(self) -> str: ...

    def build(self) -> ipywidgets.DOMWidget:
        """A new ipywidget, at the preset value."""


@dataclass
class Choice:
    """One value from `options`, which maps each to its label, shown as a menu, a slider or a row of buttons.

    `admit` checks a value that is not among the options, and labels it. Without `admit` such a value is refused.
    """

    name: str
    label: str
    value: Any
    options: dict[Any, str]
    look: type = ipywidgets.Dropdown
    admit: Callable[[Any], str] | None = None

    def __post_init__(self) -> None:
        self.options = self.including(self.value, self.options)

    def including(self, value: Any, options: dict[Any, str]) -> dict[Any, str]:
        """The options, with this value among them."""
        if getattr(value, "__hash__", None) and value in options:
            return options
        if self.admit is None:
            raise ValueError(f"{self.name} must be one of {', '.join(map(repr, options))}; got {value!r:.80}")
        label = self.admit(value)
        more = {**options, value: label}
        return more if isinstance(value, Activation) else dict(sorted(more.items()))

    def build(self) -> ipywidgets.DOMWidget:
        return self.look(description=self.label, options=labelled(self.options), value=self.value)


def labelled(options: Mapping[Any, str]) -> list[tuple[str, Any]]:
    """Options in the form that ipywidgets takes."""
    return [(label, value) for value, label in options.items()]


def numeric(
    name: str,
    label: str,
    value: float,
    values: Iterable[float],
    check: Callable[[str, Any], float] = arguments.positive,
    look: type = ipywidgets.SelectionSlider,
) -> Choice:
    """A choice among numbers. Any other number that passes `check` may be preset."""

    def text(number: float) -> str:
        return f"{check(name, number):g}".replace("-", "−")

    return Choice(name, label, value, {number: text(number) for number in values}, look, text)


def between(low: float, high: float, *, whole: bool = False) -> Callable[[str, Any], float]:
    """A check that a number lies in this range."""

    def check(name: str, value: Any) -> float:
        number = arguments.whole(name, value, int(low)) if whole else arguments.vector(name, value, 1, float)[0]
        if number != value or not low <= number <= high:
            raise ValueError(f"{name} must be a number from {low:g} to {high:g}; got {value!r}")
        return float(number)

    return check


def tenths(name: str, label: str, value: float, low: int, high: int) -> Choice:
    """A slider in steps of 0.1."""
    return numeric(name, label, value, [i / 10 for i in range(10 * low, 10 * high + 1)], between(low, high))


def tau_slider(value: float, low: float, high: float) -> Choice:
    """The step size, in round numbers that are about evenly spaced on a log scale."""
    taus = [float(f"{digits}e{power}") for power in range(-4, 3) for digits in (1, 1.5, 2, 3, 5, 7)]
    return numeric("tau", "Step size τ", value, [tau for tau in taus if low <= tau <= high], look=_UnechoedSlider)


class _UnechoedSlider(ipywidgets.SelectionSlider):  # type: ignore[misc]
    """ipywidgets sends each move back to the browser, for other windows to follow, and the picture waits behind it."""

    index = traitlets.Int(0).tag(sync=True, echo_update=False)


def seed_menu(value: int) -> Choice:
    """Which random numbers are used."""
    return numeric("seed", "Seed", value, range(10), partial(arguments.whole, least=0), ipywidgets.Dropdown)


def scale_choice(value: float, look: type = ipywidgets.SelectionSlider) -> Choice:
    """The size of the initial weights, as in `Network.random`."""
    scales = [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6, 10]
    return numeric("scale", "Initial scale", value, scales, between(0, 100), look)


def activation_choice(
    value: str | Activation,
    look: type = ipywidgets.Dropdown,
    name: str = "activation",
    label: str = "Activation σ",
    or_same: bool = False,
) -> Choice:
    """The lecture's four activations, and the user's own if that is the preset."""
    options: dict[Any, str] = {SAME: "same σ"} if or_same else {}
    options |= {key: activation_name(key) for key in ACTIVATIONS}
    if isinstance(value, Activation) and ACTIVATIONS.get(value.name) == value:
        value = value.name

    def admit(own: Any) -> str:
        sigma = get_activation(own, name)
        return f"your {sigma.name}" if sigma.name in ACTIVATIONS else sigma.name

    return Choice(name, label, value, options, look, admit)


@dataclass(frozen=True)
class Button:
    """Calls `action` when pressed."""

    name: str
    label: str
    action: Callable[[], None]
    icon: str = ""
    primary: bool = False

    def build(self) -> ipywidgets.DOMWidget:
        return ipywidgets.Button(description=self.label, icon=self.icon, button_style="primary" * self.primary)


@dataclass(frozen=True)
class Several:
    """One or more of `options`, as a row of toggles."""

    name: str
    label: str
    value: Iterable[str]
    options: Mapping[str, str]

    def __post_init__(self) -> None:
        self.checked(self.value)

    def checked(self, value: Iterable[str]) -> tuple[str, ...]:
        chosen = arguments.several(self.name, value, "one or more names")
        for key in chosen:
            arguments.one_of(f"each of {self.name}", key, self.options)
        return tuple(key for key in self.options if key in chosen)

    def build(self) -> ipywidgets.DOMWidget:
        toggles = {key: ipywidgets.ToggleButton(description=label) for key, label in self.options.items()}

        def show(chosen: tuple[str, ...]) -> None:
            for key, toggle in toggles.items():
                toggle.value = key in chosen

        def read(before: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(key for key, toggle in toggles.items() if toggle.value) or before  # the last one stays on

        return _Group([ipywidgets.Label(self.label), *toggles.values()], self.value, self.checked, show, read)


@dataclass(frozen=True)
class Widths:
    """The hidden layers: a menu for how many there are, and one for the width of each."""

    name: str
    value: Iterable[int]

    def __post_init__(self) -> None:
        self.checked(self.value)

    def checked(self, value: Iterable[int]) -> tuple[int, ...]:
        if isinstance(value, str) or not isinstance(value, Collection) or len(value) > MOST_LAYERS:
            raise ValueError(f"{self.name} must be a list of at most {MOST_LAYERS} widths; got {value!r}")
        return tuple(int(between(1, MOST_NODES, whole=True)(f"each of {self.name}", width)) for width in value)

    def build(self) -> ipywidgets.DOMWidget:
        count = ipywidgets.Dropdown(description="Hidden layers", options=range(MOST_LAYERS + 1))
        menus = [
            ipywidgets.Dropdown(description=f"M{subscript}", options=range(1, MOST_NODES + 1), value=4)
            for subscript in "₁₂₃₄₅₆"
        ]

        def show(widths: tuple[int, ...]) -> None:
            count.value = len(widths)
            for menu, width in zip(menus, widths):
                menu.value = width
            for l, menu in enumerate(menus):
                menu.layout.display = None if l < len(widths) else "none"

        def read(_: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(menu.value for menu in menus[: count.value])

        return _Group([count, *menus], self.value, self.checked, show, read)


class _Group(ipywidgets.HBox):  # type: ignore[misc]
    """Several ipywidgets that act as one, whose value is a tuple."""

    value = traitlets.Any(())

    def __init__(
        self,
        parts: list[ipywidgets.DOMWidget],
        value: Any,
        checked: Callable[[Any], Any],
        show: Callable[[Any], None],
        read: Callable[[Any], Any],
    ) -> None:
        super().__init__(parts)
        self._checked, self._show, self._read, self._showing = checked, show, read, False
        self.value = value
        self._refresh()
        self.observe(self._refresh, "value")
        for part in parts:
            part.observe(self._part_changed, "value")

    @traitlets.validate("value")
    def _check(self, proposal: Any) -> Any:
        return self._checked(proposal.value)

    def _part_changed(self, _: object) -> None:
        if not self._showing:
            self.value = self._read(self.value)
            self._refresh()

    def _refresh(self, _: object = None) -> None:
        self._showing = True
        self._show(self.value)
        self._showing = False

"""What every widget shares: controls over a picture over a caption, kept in step.

A frame is drawn inside the handler of the message that asks for it. The browser sends a control's next value only
once that message is answered, and drops the values in between, so stale frames never queue.
"""

from __future__ import annotations

import html
import re
import threading
import traceback
import uuid
from base64 import b64encode
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from .. import arguments
from .canvas import Canvas
from .controls import Button, Choice, Control, labelled
from .lifetime import close_with_cell

STYLESHEET = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
SCRIPT = files(__package__).joinpath("keyboard.js").read_text(encoding="utf-8")
_LIBRARY = Path(__file__).parents[1]

# JupyterLab delivers the controls' messages on a thread of their own, while cells run on the main one.
_ONE_AT_A_TIME = threading.RLock()


class Widget:
    """A subclass makes its panels, hands its rows of controls to `__init__`, and writes `draw`."""

    name: str  # of the function that makes it
    summary: str  # what the picture shows, for a reader who cannot see it
    _busy = _closed = False

    def __init__(self, canvas: Canvas, rows: Sequence[Sequence[Control]], hide: Iterable[str]) -> None:
        self._specs = {control.name: control for row in rows for control in row}
        hidden = [hide] if isinstance(hide, str) else list(hide)
        for name in hidden:
            arguments.one_of("each of hide", name, self._specs)
        self.canvas = canvas
        self.controls = {name: self._connect(control) for name, control in self._specs.items()}
        self.picture = ipywidgets.Image(format="url", width=canvas.size[0], height=canvas.size[1])
        self._caption = ipywidgets.HTML()
        self._still = f"bp-still-{uuid.uuid4().hex}"
        shown = [[self.controls[control.name] for control in row if control.name not in hidden] for row in rows]
        stylesheet = ipywidgets.HTML(f"<style>{STYLESHEET} .{self._still} {{ display: none }}</style>")
        self.box = ipywidgets.VBox(
            [
                stylesheet.add_class("bp-unseen"),
                *(ipywidgets.HBox(row).add_class("bp-row") for row in shown if row),
                self.picture.add_class("bp-picture"),
                self._caption.add_class("bp-caption"),
            ]
        )
        self.box.add_class("bp-widget").add_class(f"bp-{self.name}")
        close_with_cell(self.close)
        self._update(self.start)

    def start(self) -> None:
        """Prepare for the first frame."""

    def adjust(self, name: str) -> None:
        """Bring the other controls into line with the one that has just moved."""

    def changed(self, names: Collection[str]) -> None:
        """React to these controls' new values, before the next frame."""

    def halt(self) -> None:
        """Stop anything that is playing, after an error or before closing."""

    def draw(self) -> str:
        """Plot the frame for the controls' values, and give its caption as HTML."""
        raise NotImplementedError

    def __getitem__(self, name: str) -> Any:
        """A control's value."""
        return arguments.one_of("name", name, self.controls).value

    def set(self, **values: Any) -> None:
        """Move controls, and draw one frame."""
        self._check_open()
        with self._quietly():
            before = {name: self[name] for name in values}
            try:
                for name, value in values.items():
                    self.choose(name, value)
                    self.adjust(name)
            finally:  # whatever did move must be drawn, even if a later value is refused
                self._update(partial(self.changed, {name for name in before if self[name] != before[name]}))

    def press(self, name: str) -> None:
        """Press a button."""
        self._check_open()
        buttons = {key: self.controls[key] for key, spec in self._specs.items() if isinstance(spec, Button)}
        arguments.one_of("name", name, buttons).click()

    def choose(self, name: str, value: Any) -> None:
        """Move one control. For use while the widget is updating."""
        spec, control = self._specs[name], self.controls[name]
        if isinstance(spec, Choice):
            self.offer(name, spec.including(value, {key: text for text, key in control.options}), value)
        else:
            control.value = value

    def offer(self, name: str, options: dict[Any, str], value: Any) -> None:
        """Give a choice these options and this value. For use while the widget is updating."""
        control = self.controls[name]
        with control.hold_sync():
            if list(control.options) != labelled(options):
                control.options = labelled(options)
            control.index = list(options).index(value)

    @property
    def figure(self) -> Figure:
        """The Matplotlib figure, as it is shown now."""
        return self.canvas.figure

    @property
    def caption(self) -> str:
        """The words under the picture, as plain text."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self._caption.value.replace("</div>", " "))).split())

    def close(self) -> None:
        """Take the widget off the page, and let go of its parts."""
        with _ONE_AT_A_TIME:
            if self._closed:
                return
            self.halt()
            for part in [self.box, *self.controls.values()]:
                _close(part)
            vars(self).clear()  # IPython's `Out` keeps this object for good, and must not keep its figure with it
            self._closed = True

    def _check_open(self) -> None:
        if self._closed:
            raise RuntimeError("this widget was closed, or the cell that made it was run again; make a new one")

    def _connect(self, spec: Control) -> ipywidgets.DOMWidget:
        control = spec.build().add_class(f"bp-control-{spec.name}")
        if isinstance(spec, Button):
            control.on_click(lambda _: self.respond(spec.action))
        else:
            control.observe(lambda _: self.respond(partial(self._moved, spec.name)), "value")
        return control

    def _moved(self, name: str) -> None:
        self.adjust(name)
        self.changed([name])

    def respond(self, action: Callable[[], None]) -> None:
        """Act and draw a frame, unless it was the widget itself that moved a control."""
        with _ONE_AT_A_TIME:
            if not self._busy and not self._closed:
                self._update(action)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        with _ONE_AT_A_TIME:
            was_busy, self._busy = self._busy, True
            try:
                yield
            finally:
                self._busy = was_busy

    def _update(self, action: Callable[[], None]) -> None:
        """Act, then show a frame. An error takes the caption's place, or it would reach only JupyterLab's log."""
        errors: list[Exception] = []
        with self._quietly(), np.errstate(all="ignore"):  # overflow is for the caption to explain
            with _noting(errors):
                action()
            with self.canvas.frame(), _noting(errors):
                caption = self.draw()
            if errors:
                self.halt()
            # Plain bytes would be shown through a blob, which costs a round trip to the browser's main process.
            self.picture.value = b"data:image/jpeg;base64," + b64encode(self.canvas.jpeg())
            self._caption.value = _explain(errors[0]) if errors else caption

    def _ipython_display_(self) -> None:
        """Show the widget, then a still of it, which the widget's stylesheet hides wherever the widget is alive.

        One bundle would not do: an export that has the widget's state picks the widget, and needs a network to run it.
        """
        self._check_open()
        with _ONE_AT_A_TIME:
            png, caption = b64encode(self.canvas.png()).decode(), self._caption.value
        still = (
            f'<div class="{self._still}"><style>{STYLESHEET}</style><div class="bp-still"><div>'
            f'<img src="data:image/png;base64,{png}" alt="{html.escape(self.summary)}">{caption}</div></div></div>'
            f"<script>{SCRIPT}</script>"  # here, because a script inside an ipywidget is never run
        )
        display({**self.box._repr_mimebundle_(), "text/plain": ""}, raw=True)
        display({"text/html": still, "image/png": png, "text/plain": repr(self)}, raw=True)

    def __repr__(self) -> str:
        return f"<{self.name}: {'closed' if self._closed else self.caption}>"


def note(text: str, *, warning: bool = False) -> str:
    """A paragraph of a caption, from HTML."""
    return f'<div class="bp-note{" bp-warning" * warning}">{text}</div>'


@contextmanager
def _noting(errors: list[Exception]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        errors.append(error)


def _explain(error: Exception) -> str:
    """The error, and the line of the user's own code that it came from."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(_LIBRARY)]
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    where = f"\nin {own[-1].name}, line {own[-1].lineno}:  {own[-1].line}" if own else ""
    message = html.escape("".join(traceback.format_exception_only(error)).strip()[:600] + where)
    return f'<div class="bp-note bp-warning bp-error"><b>Stopped by an error.</b> <pre>{message}</pre></div>'


def _close(part: ipywidgets.Widget) -> None:
    """ipywidgets keeps every widget, layout and style alive until each is closed on its own."""
    for child in getattr(part, "children", ()):
        _close(child)
    for piece in (part, part.layout, getattr(part, "style", None)):
        if piece is not None:
            piece.close()

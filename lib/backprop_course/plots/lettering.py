"""Many short labels as one artist. Matplotlib's own text would take most of the time of a frame that has fifty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from . import style
from .wiring import draw_shapes

_FONT = FontProperties(family="DejaVu Sans")  # comes with Matplotlib
_MIDDLE = 0.36  # half the height of a digit, as a share of the size


@dataclass(frozen=True)
class Label:
    """Text on a sheet that is measured in points. `anchor` says where x is: from 0, its left end, to 1, its right."""

    x: float
    y: float
    text: str
    colour: str = style.INK
    size: float = style.TEXT
    anchor: float = 0.5

    @property
    def width(self) -> float:
        return self.size * sum(_glyph(letter)[1] for letter in self.text)

    def outline(self) -> Path:
        shapes, advances = zip(*map(_glyph, self.text))
        starts = np.cumsum(advances) - advances - self.anchor * sum(advances)
        points = np.concatenate([np.add(shape.vertices, (start, -_MIDDLE)) for shape, start in zip(shapes, starts)])
        return Path(points * self.size + (self.x, self.y), np.concatenate([shape.codes for shape in shapes]))


def draw_labels(ax: Axes, labels: Sequence[Label]) -> None:
    """Draw the labels above everything else. The artist's own label lists their texts, one a line."""
    colours, texts = [label.colour for label in labels], "\n".join(label.text for label in labels)
    draw_shapes(ax, map(Label.outline, labels), facecolors=colours, linewidths=0, snap=False, zorder=6, label=texts)


@cache
def _glyph(letter: str) -> tuple[Path, float]:
    """A letter's outline at size 1, and how far it moves the pen."""
    font = get_font(findfont(_FONT))
    font.set_size(100, 72)
    advance = font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100
    shape = Path([(0, 0)], [Path.MOVETO]) if letter == " " else TextPath((0, 0), letter, size=1, prop=_FONT)
    return shape, advance

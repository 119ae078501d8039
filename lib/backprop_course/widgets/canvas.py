"""A persistent figure that turns out frames quickly.

Axes, ticks and labels cost most of a Matplotlib drawing and seldom change. So they are drawn once for each set of
limits and kept as pixels. A frame is whatever ordinary plotting calls add on top: it is drawn, then taken off again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..plots import style

WIDTH = 648  # points; at most 1,100 pixels on the page
DPI = 160  # sharp on a slide, and nearly so on a high-density screen
QUICK_DPI = 1100 * 72 / WIDTH  # a pixel for each pixel of the page, where a quick answer matters more
KEPT_BACKGROUNDS = 6  # of about 3 MB each


class Canvas:
    """A figure WIDTH points wide. pyplot never hears of it, so it is freed with its widget."""

    def __init__(self, height: float, dpi: float = DPI) -> None:
        self.figure = Figure(figsize=(WIDTH / 72, height / 72), dpi=dpi, facecolor="white")
        self.figure.set_layout_engine("none")
        self.height = height
        self._agg: Any = FigureCanvasAgg(self.figure)
        self._backgrounds: dict[object, Any] = {}
        self._frame: list[Artist] = []
        self.size: tuple[int, int] = self._agg.get_width_height()

    def panel(self, left: float, bottom: float, width: float, height: float, title: str = "", **labels: Any) -> Axes:
        """Styled Axes at this place, in points."""
        box = (left / WIDTH, bottom / self.height, width / WIDTH, height / self.height)
        ax = style.axes(self.figure.add_axes(box, autoscale_on=False, facecolor="none", **labels))
        ax.tick_params(labelsize=style.TEXT, pad=2)
        ax.locator_params(steps=[1, 2, 5, 10])  # short labels: 0.5, never 0.25
        ax.set_title(title, loc="left", y=1, size=style.TEXT + 0.5, color=style.INK)
        for axis in (ax.xaxis, ax.yaxis):
            axis.labelpad = 2
            axis.label.set_fontsize(style.TEXT)
        return ax

    @contextmanager
    def frame(self) -> Iterator[None]:
        """What is plotted inside this block takes the place of the last frame."""
        for artist in self._frame:
            artist.remove()
        lasting = set(self._artists())
        try:
            yield
        finally:  # even after an interrupt, the next frame must know what to take off
            self._frame = [artist for artist in self._artists() if artist not in lasting]
        self._paint_background()
        for artist in self._frame:
            self.figure.draw_artist(artist)

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in sorted(ax.get_children(), key=Artist.get_zorder)]

    def _paint_background(self) -> None:
        key = tuple((ax.get_xlim(), ax.get_ylim(), ax.get_xlabel()) for ax in self.figure.axes)
        if key in self._backgrounds:
            self._backgrounds[key] = self._backgrounds.pop(key)  # the most recently used comes last
            self._agg.restore_region(self._backgrounds[key])
            return
        for artist in self._frame:
            artist.set_visible(False)
        self._agg.draw()
        for artist in self._frame:
            artist.set_visible(True)
        self._backgrounds[key] = self._agg.copy_from_bbox(self.figure.bbox)
        if len(self._backgrounds) > KEPT_BACKGROUNDS:
            del self._backgrounds[next(iter(self._backgrounds))]

    def jpeg(self) -> bytes:
        """The frame for the live view. JPEG encodes far faster than PNG, and full colour keeps lines clean."""
        file = BytesIO()
        self._pixels().save(file, "JPEG", quality=90, subsampling=0)
        return file.getvalue()

    def png(self) -> bytes:
        """The frame for keeping."""
        file = BytesIO()
        self._pixels().convert("RGB").save(file, "PNG", compress_level=2)
        return file.getvalue()

    def _pixels(self) -> Image.Image:
        return Image.frombuffer("RGBX", self.size, self._agg.buffer_rgba(), "raw", "RGBX", 0, 1)

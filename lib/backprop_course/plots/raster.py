"""A grid of numbers shown as smooth colour, at a tenth of the cost of `imshow`."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Bbox, TransformedPath
from PIL import Image

from ..arguments import Array
from .style import SIGNED

_PALETTE = SIGNED(np.linspace(0, 1, 256), bytes=True)[:, :3]


class _Raster(Artist):
    def __init__(self, shades: Array, box: Bbox, outline: Path | None) -> None:
        super().__init__()
        self.image = Image.fromarray(_PALETTE[(255 * np.nan_to_num(shades, nan=0.5).clip(0, 1)).astype(np.uint8)])
        self.box, self.outline = box, outline

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        box = self.box.transformed(self.get_transform())
        width, height = np.maximum(1, np.ceil(np.array(box.size) * renderer.get_image_magnification())).astype(int)
        pixels = self.image.resize((width, height), Image.Resampling.BILINEAR).convert("RGBA")
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        if self.outline is not None:
            context.set_clip_path(TransformedPath(self.outline, self.get_transform()))
        renderer.draw_image(context, round(box.x0), round(box.y0), np.array(pixels))
        context.restore()


def raster(ax: Axes, shades: Array, box: Bbox, outline: Path | None = None, zorder: float = 0) -> None:
    """Fill `box` with `shades`, which run from 0 (purple) to 1 (amber). Row 0 is at the bottom."""
    ax.add_artist(_Raster(shades, box, outline)).set_zorder(zorder)

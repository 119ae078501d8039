"""Grids of numbers shown as smooth colour, far more cheaply than by `imshow`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from PIL import Image, ImageDraw

from ..arguments import Array
from .style import SIGNED

_PALETTE = SIGNED(np.linspace(0, 1, 256), bytes=True)


class Rasters(Artist):
    """Boxes of one `size`, each filled with a grid of shades from 0 (purple) to 1 (amber), whose row 0 is the bottom.

    `corners` has the lower left corner of each box. `rounding` is the corners' radius, as a share of the width.
    """

    def __init__(
        self, grids: Array, corners: Sequence[Sequence[float]], size: tuple[float, float], rounding: float = 0
    ) -> None:
        super().__init__()
        self.shades = (255 * np.nan_to_num(grids, nan=0.5).clip(0, 1)).astype(np.uint8)
        self.corners, self.size, self.rounding = np.array(corners), size, rounding

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        starts, ends = (self.get_transform().transform(self.corners + offset) for offset in (0, self.size))
        size = tuple(np.maximum(1, np.ceil((ends - starts)[0] * renderer.get_image_magnification())).astype(int))
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        for shades, (x, y) in zip(self.shades, starts):
            pixels = _PALETTE.take(np.asarray(Image.fromarray(shades).resize(size, Image.Resampling.BILINEAR)), axis=0)
            if self.rounding:
                pixels[..., 3] = _mask(size, self.rounding)
            renderer.draw_image(context, round(x), round(y), pixels)
        context.restore()


@lru_cache(maxsize=8)
def _mask(size: tuple[int, int], rounding: float) -> Image.Image:
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, size[0] - 1, size[1] - 1), rounding * size[0], fill=255)
    return mask

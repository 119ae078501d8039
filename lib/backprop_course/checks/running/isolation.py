"""Keeping what an answer does, besides returning a value, away from the notebook and from its next call."""

import io
import random
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

_MOST_PRINTED = 1500


class Printed(io.StringIO):
    """The start of what an answer prints."""

    def write(self, text: str) -> int:
        if self.tell() <= _MOST_PRINTED:
            super().write(text[: _MOST_PRINTED + 1])
        return len(text)

    def shortened(self) -> str:
        text = self.getvalue()
        return text.rstrip() if len(text) <= _MOST_PRINTED else text[:_MOST_PRINTED] + " …"


@contextmanager
def isolated() -> Iterator[None]:
    """Silence warnings, and put the global random states back afterwards."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


@contextmanager
def undrawn() -> Iterator[None]:
    """Show none of an answer's plots. It is called dozens of times, and drawing them is slow."""
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    if pyplot is None:
        yield
        return
    shown, figures = (pyplot.show, pyplot.pause), set(pyplot.get_fignums())
    pyplot.show = pyplot.pause = lambda *_, **__: None
    try:
        yield
    finally:
        pyplot.show, pyplot.pause = shown
        for number in set(pyplot.get_fignums()) - figures:
            pyplot.close(number)


@contextmanager
def emptied(stores: Sequence[Any]) -> Iterator[None]:
    """Empty these lists, dicts and sets and zero these arrays, and put their contents back afterwards."""
    kept = [(store, store.copy()) for store in stores if not isinstance(store, np.ndarray) or store.flags.writeable]
    for store, _ in kept:
        store.fill(0) if isinstance(store, np.ndarray) else store.clear()
    try:
        yield
    finally:
        for store, contents in reversed(kept):
            if isinstance(store, (list, np.ndarray)):
                store[... if isinstance(store, np.ndarray) else slice(None)] = contents  # type: ignore[index]
            else:
                store.clear()
                store.update(contents)

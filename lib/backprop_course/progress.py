"""A progress bar that appears only once a run has proved to be long."""

from collections.abc import Iterator
from time import monotonic

QUIET_SECONDS = 2.0


def counted(epochs: int, show: bool) -> Iterator[int]:
    """`range(epochs)`, with a bar from the moment that it has taken QUIET_SECONDS."""
    start = monotonic()
    for epoch in range(epochs):
        if show and monotonic() - start > QUIET_SECONDS:
            from tqdm.auto import tqdm  # slower to import than most runs are to train

            with tqdm(range(epoch, epochs), initial=epoch, total=epochs, unit="epoch", leave=False) as bar:
                yield from bar
            return
        yield epoch

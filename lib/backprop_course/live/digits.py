"""The lecture's ending: did the logistic network that was typed in front of the class learn the digits?"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..arguments import Array
from ..checks import Finding, Report, announce
from ..datasets import Dataset
from ..network import Network
from ..plots import panels
from ..plots.digits import image_grid
from ..propagation import accuracy

GOOD_ENOUGH = 0.9  # well under what the typed loop reaches, so that another seed, width or τ passes too
COLUMNS = 10


def check_digits(weights: Sequence[Array], biases: Sequence[Array], digits: Dataset) -> None:
    """Show the share of the held-out digits that are read rightly. Like `check`, raise if it is too low."""
    announce(_report(weights, biases, digits))


def _report(weights: Sequence[Array], biases: Sequence[Array], digits: Dataset) -> Report:
    def failure(message: str) -> Report:
        return Report("digits", ("learning",), [Finding("learning", message)], attempted=len(weights) > 0)

    if len(weights) == 0:
        return failure("There are no weights yet.")
    try:
        share = accuracy(Network(weights, biases), digits.X_test, digits.Y_test)
    except ValueError as error:
        return failure(f"These weights can't read the digits: {error}.")
    result = f"It reads {share:.1%} of {len(digits.X_test)} digits that it has never seen."
    if share < GOOD_ENOUGH:
        return failure(f"{result} Is each step's result kept? Are the first weights random, and τ near 0.5?")
    return Report("digits", ("learning",), praise=result)


def show_digits(X: Array, Y: Array) -> Axes:
    """The first two rows' worth of images, each under its label."""
    return _grid(X[: 2 * COLUMNS], [str(label) for label in Y[: 2 * COLUMNS].argmax(axis=1)])


def show_readings(weights: Sequence[Array], biases: Sequence[Array], digits: Dataset) -> Axes:
    """Two rows of held-out images that the network reads rightly, then up to a row of its mistakes."""
    said = Network(weights, biases).predict(digits.X_test).argmax(axis=1)
    truth = digits.Y_test.argmax(axis=1)
    shown = [*np.flatnonzero(said == truth)[: 2 * COLUMNS], *np.flatnonzero(said != truth)[:COLUMNS]]
    titles = [f"{said[i]} ✓" if said[i] == truth[i] else f"{said[i]} ≠ {truth[i]}" for i in shown]
    return _grid(digits.X_test[shown], titles)


def _grid(X: Array, titles: list[str]) -> Axes:
    (ax,) = panels(1, width=6, height=0.9 * -(-len(X) // COLUMNS))  # small, so the text is large on a slide
    return image_grid(X.reshape(-1, 8, 8), titles, ax, columns=COLUMNS)

"""The static figures draw the data that they are given, on their own Axes or on the caller's."""

from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import backprop_course as bp
from backprop_course import plots
from backprop_course.plots.style import number

pytestmark = pytest.mark.filterwarnings("error")
DATA = bp.datasets.blobs(40)
X, Y = DATA.X_train, DATA.Y_train
NET = bp.Network.random([2, 3, 1])
FIGURES = {
    "loss_curves": ([1.0, 0.5, 0.1],),
    "activation_curves": ("relu",),
    "data_points": (X, Y),
    "decision_map": (NET, X, Y),
    "neuron_diagram": (),
    "network_diagram": (NET,),
    "delta_norms": (bp.backprop(NET, X, Y),),
}


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_uses_the_axes_given_or_makes_its_own(name, ax):
    settings, draw = dict(plt.rcParams), getattr(plots, name)
    assert draw(*FIGURES[name], ax=ax) is ax
    assert plt.get_fignums() == []
    figure = draw(*FIGURES[name]).figure
    plt.close(figure)
    for form in ("png", "svg"):
        figure.savefig(BytesIO(), format=form)
    assert plt.rcParams | {"backend": None} == settings | {"backend": None}


def test_a_diverged_run_is_marked_and_does_not_flatten_the_others(ax):
    runs = bp.sweep(bp.Network.random([2, 1], "linear"), X, Y, [0.01, 0.9], held_out=(DATA.X_test, DATA.Y_test))
    plots.loss_curves(runs, ax)
    labels = [text.get_text() for text in ax.get_legend().texts]
    assert labels == ["τ = 0.01", "τ = 0.01, held out", "τ = 0.9 (diverged)"]
    assert np.array_equal(ax.lines[0].get_ydata(), runs[0].losses)
    assert ax.get_ylim()[0] < runs[0].losses.min() < ax.get_ylim()[1] < 1000


def test_the_map_is_amber_where_the_output_is_high_and_its_boundary_is_at_a_half(ax):
    plots.decision_map(lambda X: 0.5 + X[:, 1] - 0.4 * X[:, 0], ax=ax)
    across, up = ax.lines[0].get_data()
    assert up == pytest.approx(0.4 * across)
    ax.figure.savefig(file := BytesIO())
    image = Image.open(file)
    for point, amber in (((-1, 1), True), ((1, -1), False), ((1, 0.1), False), ((-1, -0.1), True)):
        x, y = ax.transData.transform(point)
        red, _, blue, _ = image.getpixel((int(x), image.height - int(y)))
        assert (red > blue) == amber


def test_classes_differ_by_marker_too(ax):
    zeros, ones = plots.data_points(X, Y, ax).lines
    assert zeros.get_marker() != ones.get_marker()
    assert np.array_equal(ones.get_xydata(), X[Y[:, 0] == 1])


def test_delta_norms_go_by_the_boards_layer_number_and_mark_zeros(ax):
    grads = bp.backprop(NET, X[0], Y[0])
    plots.delta_norms({"random": grads, "zero": bp.backprop(bp.Network.random([2, 3, 1], scale=0), X[0], Y[0])}, ax)
    assert ax.lines[0].get_xydata() == pytest.approx(np.array([(l, np.linalg.norm(grads.delta[l])) for l in (1, 2)]))
    assert (ax.lines[-1].get_label(), list(ax.lines[-1].get_xdata())) == ("exactly 0", [1])


def test_a_highlight_names_the_edges_by_the_boards_indices(ax):
    plots.network_diagram([2, 3, 2], ax, highlight=(1, 3))
    assert [text.get_text() for text in ax.texts if "W" in text.get_text()] == ["$W^{(2)}_{13}$", "$W^{(2)}_{23}$"]
    with pytest.raises(ValueError, match="highlight must be an edge"):
        plots.network_diagram([2, 3, 2], ax, highlight=(1, 2, 3))


def test_a_short_number_is_close_and_only_zero_looks_like_zero():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=500) * 10 ** rng.uniform(-12, 12, 500):
        shown = float(number(value).replace("−", "-"))
        assert len(number(value)) <= 7
        assert 0.49 < shown / value < 2.01

import numpy as np
import pytest
from matplotlib.figure import Figure

from backprop_course import plots


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.mark.parametrize("seed", range(10))
def test_each_picture_is_drawn_upright_in_its_frame_under_its_title(ax, seed):
    rng = np.random.default_rng(seed)
    n, height, width, columns = rng.integers(1, 12, size=4)
    images = rng.uniform(size=(n, height, width))

    plots.image_grid(images, range(n), ax, columns=columns)

    mosaic = ax.images[0].get_array()
    assert mosaic.count() == images.size
    for i, (frame, title) in enumerate(zip(ax.patches, ax.texts, strict=True)):
        left, top = frame.get_xy()
        assert np.array_equal(mosaic[top : top + height, left : left + width], images[i])
        assert title.get_text() == str(i)
        assert title.get_position()[0] == left + width / 2
    assert ax.yaxis_inverted()


def test_titles_stay_text(ax):
    plots.image_grid(np.zeros((1, 8, 8)), [r"$\nonsense$"], ax).figure.draw_without_rendering()

    assert ax.texts[0].get_text() == r"$\nonsense$"


@pytest.mark.parametrize("weights", [np.zeros((2, 3, 3)), np.arange(18).reshape(2, 3, 3) - 2])
def test_a_zero_weight_is_in_the_middle_of_the_colour_scale(ax, weights):
    assert plots.weight_images(weights, ax=ax).images[0].norm(0) == 0.5


def test_the_confusion_matrix_has_the_truth_in_rows(ax):
    plots.confusion_matrix([0, 0, 0, 1], [0, 2, 2, 1], ax, names=["dog", "cat", "house", "tree"])

    assert {text.get_position(): text.get_text() for text in ax.texts} == {(0, 0): "1", (2, 0): "2", (1, 1): "1"}
    assert [label.get_text() for label in ax.get_yticklabels()] == ["dog", "cat", "house", "tree"]


def test_an_error_of_zero_leaves_a_gap_on_logarithmic_axes(ax):
    plots.error_against_h([1e-3, 1e-2, 1e-1], {"central": [1e-7, 0, 1e-3]}, ax)

    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), [1e-7, np.nan, 1e-3])


def test_costs_are_told_apart_by_marker_as_well_as_colour(ax):
    plots.cost_against_size([1, 2], {"paths": [10, 10**30], "backprop": [3, 6]}, ax)

    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["paths", "backprop"]
    assert len({line.get_marker() for line in ax.lines}) == 2


@pytest.mark.parametrize(
    ("figure", "given", "message"),
    [
        (plots.image_grid, [np.zeros((5, 64)), None], "images must be n × height × width"),
        (plots.weight_images, [np.zeros((5, 64)), None], "weights must be n × height × width"),
        (plots.image_grid, [np.zeros((2, 8, 8)), ["one"]], "titles must have one entry for each of the 2"),
        (plots.confusion_matrix, [[0, 1], [0]], "said"),
        (plots.confusion_matrix, [np.eye(3), np.eye(3)], "truth"),
        (plots.confusion_matrix, [[0, 1], [0.3, 1]], "class numbers"),
        (plots.error_against_h, [[0.1, 0.01], {"central": [1.0]}], "central"),
    ],
)
def test_wrong_data_is_refused_by_name(ax, figure, given, message):
    with pytest.raises(ValueError, match=message):
        figure(*given, ax)

"""What the lessons tell a reader to try in a widget turns out as they say."""

import numpy as np
import pytest

from backprop_course import widgets


def wandering(sampling):
    """How far SGD strays from the best fit, over the last half of ten epochs."""
    widget = widgets.sgd_path(tau=0.05, epochs=10, sampling=sampling)
    return np.linalg.norm(widget.path()[-100:] - widget.best, axis=1).mean()


def final_loss(**settings):
    return widgets.playground(epochs=120, **settings).experiment.losses[-1]


def test_lesson_1_the_die_wanders_most_and_the_whole_gradient_not_at_all():
    assert wandering("uniform") > wandering("shuffle") > 10 * wandering("full")


def test_lesson_3_the_logistic_survives_a_step_size_at_which_linear_diverges():
    assert "Diverged" in widgets.neuron_training(tau=3, activation="linear").caption
    assert "Diverged" not in widgets.neuron_training(tau=3, activation="logistic").caption


def test_lesson_6_the_circles_need_hidden_layers_or_squared_inputs():
    assert final_loss() < 0.05
    assert final_loss(hidden=()) > 0.24
    assert final_loss(hidden=(), features=("x1", "x2", "x1^2", "x2^2")) < 0.06


@pytest.mark.parametrize(
    ("activation", "scale", "verdict"),
    [
        ("logistic", 1, "vanishes"),
        ("tanh", 1, "reaches every layer"),
        ("relu", 1, "reaches every layer"),
        ("relu", 0.5, "vanishes"),
        ("relu", 2, "explodes"),
        ("logistic", 10, "reaches every layer"),
    ],
)
def test_lesson_8_gradients_vanish_and_explode_where_it_says(activation, scale, verdict):
    assert verdict in widgets.gradient_flow(activation=activation, scale=scale).caption


def test_lesson_8_a_large_step_kills_the_relu_at_the_output():
    caption = widgets.playground(hidden=(6, 6), activation="relu", tau=3, epochs=10).caption

    assert "Dead ReLU" in caption
    assert "output" in caption

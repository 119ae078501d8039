"""What all widgets share: presets, `hide`, refusals, frames, errors and closing."""

import gc
import weakref
from io import BytesIO

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

import backprop_course as bp
from backprop_course import widgets
from tests.widgets.driving import NAMES

pytestmark = pytest.mark.filterwarnings("error")
SOFTPLUS = bp.Activation("softplus", lambda z: np.logaddexp(0, z), bp.ACTIVATIONS["logistic"].function)


def pixels(widget):
    return np.array(Image.open(BytesIO(widget.canvas.png())))


def shown(widget):
    rows = [row for row in widget.box.children if "bp-row" in row._dom_classes]
    return [name for name, control in widget.controls.items() if any(control in row.children for row in rows)]


def stir(widget, rng):
    """Work one control at random, as the browser would."""
    name = rng.choice(list(widget.controls))
    control = widget.controls[name]
    if name in ("features", "hidden"):
        control = control.children[rng.integers(name == "features", len(control.children))]
    if control.disabled:
        return
    if isinstance(control, ipywidgets.Button):
        control.click()
    elif isinstance(control, ipywidgets.ToggleButton):
        control.value = not control.value
    else:
        control.index = int(rng.integers(len(control.options)))


def test_the_list_of_widgets_is_complete():
    assert sorted([*NAMES, "Widget"]) == sorted(widgets.__all__)


@pytest.mark.parametrize("name", NAMES)
def test_any_setting_draws_without_error_and_a_blitted_frame_equals_a_full_drawing(name):
    widget, rng = getattr(widgets, name)(), np.random.default_rng(0)
    for _ in range(40):
        stir(widget, rng)
        assert "Stopped by an error" not in widget.caption
        assert "nan" not in widget.caption
    blitted = pixels(widget).astype(int)
    widget.figure.canvas.draw()
    assert np.mean(np.abs(blitted - pixels(widget)).max(axis=2) > 40) < 0.004  # only where a frame overlaps an axis
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    ("name", "presets"),
    [
        ("sgd_path", {"tau": 0.123, "sampling": "uniform", "epochs": 12, "decay": True, "seed": 42}),
        ("activation_tangent", {"activation": SOFTPLUS, "z": -0.25}),
        ("delta_factors", {"w": -3, "b": 0.05, "x": -1.0, "y": 0, "activation": "relu"}),
        ("neuron_training", {"tau": 250.0, "activation": SOFTPLUS, "data": "xor"}),
        ("forward_diagram", {"l": 1, "j": 4, "k": 1}),
        ("stepper", {"detail": "layer", "step": 9, "activation": "tanh", "tau": 0.5}),
        ("playground", {"data": "xor", "noise": 0.12, "hidden": (2,), "features": ("x1*x2",), "activation": SOFTPLUS}),
        ("gradient_flow", {"depth": 30, "activation": "tanh", "scale": 2.5, "width": 10, "seed": 1}),
    ],
)
def test_a_preset_gives_the_picture_that_moving_the_controls_gives(name, presets):
    preset, moved = getattr(widgets, name)(**presets, hide=list(presets)), getattr(widgets, name)()
    at_first = pixels(moved)
    moved.set(**presets)
    assert {key: preset[key] for key in presets} == presets
    assert shown(preset) == [key for key in moved.controls if key not in presets]
    assert preset.caption == moved.caption
    assert np.array_equal(pixels(preset), pixels(moved))
    assert not np.array_equal(at_first, pixels(moved))


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("sgd_path", {"tau": 0}, "tau must be a finite number > 0"),
        ("sgd_path", {"tau": "0.1"}, "tau must be a finite number > 0"),
        ("sgd_path", {"hide": ["speed"]}, "each of hide must be one of 'tau', 'sampling'"),
        ("activation_tangent", {"activation": "sigmoid"}, "activation must be one of 'linear'"),
        ("activation_tangent", {"activation": np.tanh}, "or an Activation of your own"),
        ("activation_tangent", {"z": 7}, "z must be a number from -6 to 6"),
        ("neuron_training", {"data": "iris"}, "data must be one of 'blobs'"),
        ("neuron_training", {"data": np.zeros((9, 2))}, r"data must be a name, a pair \(X, Y\)"),
        ("neuron_training", {"data": (np.zeros((9, 3)), np.zeros(9))}, "X must have one or two columns"),
        ("neuron_training", {"data": (np.zeros((9, 2)), np.zeros(8))}, "one row for each of the 9 samples"),
        ("playground", {"data": (np.zeros((10**5, 2)), np.zeros(10**5))}, "from 2 to 2000 samples"),
        ("playground", {"hidden": [9]}, "each of hidden must be a number from 1 to 8"),
        ("playground", {"hidden": 4}, "hidden must be a list"),
        ("playground", {"hidden": "4,3"}, "hidden must be a list"),
        ("playground", {"features": ["x3"]}, "each of features must be one of 'x1'"),
        ("playground", {"backprop": ([], [])}, "backprop must be your function itself"),
        ("playground", {"backprop": print, "loss": "cross_entropy"}, "backprop takes one σ and the squared error"),
        ("forward_diagram", {"l": 1, "k": 3}, "k must be one of 1, 2"),
        ("stepper", {"network": bp.Network.random([64, 32, 10])}, "at most 4 layers of at most 5 nodes"),
        ("stepper", {"x": [1, 2, 3]}, r"x must have shape \(2,\)"),
        ("stepper", {"step": "backwards"}, "step must be one of 'input', 'forward', 'loss'"),
    ],
)
def test_a_bad_preset_is_refused_by_name_before_any_ipywidget_is_made(name, arguments, message):
    before = len(ipywidgets.widgets.widget._instances)
    with pytest.raises(ValueError, match=message):
        getattr(widgets, name)(**arguments)
    assert len(ipywidgets.widgets.widget._instances) == before


def test_an_error_in_an_activation_is_shown_and_goes_when_it_is_changed():
    def fussy(z):
        if z.size > 10:
            raise FloatingPointError("too <many>")
        return z

    widget = widgets.activation_tangent(activation=bp.Activation("fussy", fussy, np.ones_like))
    assert "FloatingPointError: too <many> in fussy, line" in widget.caption
    assert "<many>" not in widget.box.children[-1].value
    widget.set(activation="tanh")
    assert np.array_equal(pixels(widget), pixels(widgets.activation_tangent(activation="tanh")))


@pytest.mark.parametrize("name", NAMES)
def test_closing_frees_every_part(name):
    before = set(ipywidgets.widgets.widget._instances)
    widget = getattr(widgets, name)()
    figure = weakref.ref(widget.figure)
    widget.close()
    with pytest.raises(RuntimeError, match="was closed"):
        widget.set()
    gc.collect()
    assert set(ipywidgets.widgets.widget._instances) == before
    assert figure() is None

"""The widgets show true numbers, and say true things about them."""

import re

import numpy as np
import pytest

import backprop_course as bp
from backprop_course import widgets
from backprop_course.plots.style import number
from backprop_course.widgets import neuron

pytestmark = pytest.mark.filterwarnings("error")


def texts(widget):
    return [text for shapes in widget.board.ax.collections for text in shapes.get_label().splitlines()]


def evaluate(arithmetic):
    return eval(arithmetic.translate(str.maketrans({"−": "-", "×": "*", "²": "**2"})))


def test_moving_tau_shows_sgds_run_and_trains_nothing(monkeypatch):
    data = bp.datasets.moons(60)
    widget = widgets.neuron_training(data=data, activation="tanh", epochs=7, seed=3)
    monkeypatch.setattr(neuron, "sweep", None)
    for tau in (0.003, 0.2):
        widget.set(tau=tau)
        run = bp.sgd(bp.Network.random([2, 1], "tanh", seed=3), data.X_train, data.Y_train, tau, epochs=7, seed=3)
        assert widget.curve.lines[0].get_ydata() == pytest.approx(run.losses)
        assert f"{bp.accuracy(run.network, data.X_train, data.Y_train):.0%}" in widget.caption


@pytest.mark.parametrize(
    ("name", "presets", "words"),
    [
        ("neuron_training", {"tau": 0.001}, "A larger τ gets further"),
        ("neuron_training", {"tau": 0.3, "activation": "linear"}, "too long to settle"),
        ("neuron_training", {"tau": 2, "activation": "linear"}, "Diverged in epoch 1"),
        ("neuron_training", {"tau": 3, "activation": "relu"}, "Dead ReLU"),
        ("neuron_training", {"tau": 100, "activation": "tanh"}, "Saturated"),
        ("neuron_training", {"data": "xor"}, "only draw a straight boundary"),
        ("neuron_training", {"data": ([[0, 0], [1, 1]], [-1, 1])}, "Out of reach"),
        ("sgd_path", {"tau": 1.5}, "Diverged"),
        ("sgd_path", {"sampling": "full"}, "1200 one-sample gradients"),
        ("sgd_path", {"sampling": "full"}, "rose on 0 of the steps"),
        ("activation_tangent", {"activation": "relu", "z": 0}, "subgradient"),
        ("activation_tangent", {"z": 0}, "σ(0) = 0.500 σ′(0) = 0.250"),
        ("delta_factors", {"w": -4}, "barely learns"),
        ("gradient_flow", {}, "vanishes"),
        ("gradient_flow", {"activation": "relu"}, "reaches every layer"),
        ("gradient_flow", {"activation": "linear", "scale": 3}, "explodes"),
        ("gradient_flow", {"scale": 0}, "every weight is zero"),
        ("stepper", {"step": "result", "activation": "linear", "tau": 0.3}, "overshot"),
        ("stepper", {"step": "result", "activation": "linear", "tau": 30}, "Diverged"),
        ("playground", {"scale": 0, "epochs": 3}, "all alike"),
        ("playground", {"data": "wave", "activation": "logistic"}, "Out of reach"),
        ("playground", {"activation": "relu", "tau": 10, "epochs": 2}, "Dead ReLU"),
    ],
)
def test_the_caption_explains_the_state(name, presets, words):
    assert words in getattr(widgets, name)(**presets).caption


@pytest.mark.parametrize("sampling", ["shuffle", "uniform"])
def test_the_path_ends_where_sgd_does(sampling):
    widget = widgets.sgd_path(sampling=sampling, decay=True, seed=4)
    path = widget.path()
    net = bp.Network([[path[0, :1]]], [path[0, 1:]], "linear")
    run = bp.sgd(net, widget.x, widget.y, lambda t: 0.05 / (1 + t / 20), epochs=3, seed=4, sampling=sampling)
    assert path[-1] == pytest.approx([run.network.W[1].item(), run.network.b[1].item()])
    assert widget.loss(*path[::20].T) == pytest.approx(run.losses)


@pytest.mark.parametrize("activation", bp.ACTIVATIONS)
def test_the_three_factors_multiply_to_the_slope_of_the_loss(activation):
    sigma, h = bp.ACTIVATIONS[activation], 1e-6
    above, below = ((sigma(np.array(w * 1.5 + 0.2)) - 0.3) ** 2 for w in (0.4 + h, 0.4 - h))
    caption = widgets.delta_factors(w=0.4, b=0.2, x=1.5, y=0.3, activation=activation).caption
    _, _, product, result = caption.split(" The first")[0].split(" = ")
    assert evaluate(result) == pytest.approx((above - below) / (2 * h), abs=1e-3)
    assert evaluate(product) == pytest.approx(evaluate(result), abs=3e-3)


def test_the_forward_diagram_lights_row_j_and_column_k():
    net = bp.Network.random([3, 5, 2], seed=1)
    widget = widgets.forward_diagram(net, [1, 2, 3], l=1, j=5, k=3)
    lit = re.findall(r'<span class="bp-lit">([^<]*)', widget.box.children[-1].value)
    assert lit == [number(net.W[1][4, 2]), "3.00", number(net.W[1][4] @ [1, 2, 3])]
    assert lit[0] in texts(widget)
    widget.controls["l"].value = 2
    assert (widget["j"], widget["k"]) == (2, 3)


@pytest.mark.parametrize(("sizes", "activation"), [([2, 3, 4, 2], "logistic"), ([1, 1], "linear"), ([3, 1, 5], "tanh")])
def test_every_sum_that_the_stepper_writes_out_is_right(sizes, activation):
    widget, checked = widgets.stepper(bp.Network.random(sizes, activation, seed=2), tau=0.1), 0
    for _ in widget.steps:
        for line in re.findall(r'<div class="bp-numbers">(.*?)</div>', widget.box.children[-1].value):
            left, right = re.sub(r"<[^>]*>", "", line).split(": ")[-1].split(" = ")
            assert evaluate(left) == pytest.approx(evaluate(right), abs=0.03), line
            checked += 1
        widget.press("next")
    assert checked >= sum(sizes[1:]) + 4


def test_the_stepper_reveals_the_librarys_numbers_in_order_and_goes_on_from_the_update():
    net, x, y = bp.Network.random([2, 3, 4, 2], "tanh", "linear", seed=5), [0.3, -1], [1, 0]
    widget = widgets.stepper(net, x, y, step="loss", tau=0.1)
    deltas = {number(value, 3) for delta in bp.backprop(net, x, y).delta.values() for value in delta}
    assert not deltas & set(texts(widget))
    widget.set(step="gradient")
    assert deltas <= set(texts(widget))
    widget.set(step="result")
    widget.press("next")
    assert widget.caption.startswith("Iteration 2")
    widget.set(step="loss")
    assert f"= {bp.sgd(net, [x], [y], 0.1, epochs=1).losses[1]:.3f}" in widget.caption
    widget.set(step=0)
    widget.press("back")
    assert widget.caption.startswith("Iteration 1 is done")


def test_changing_the_detail_keeps_the_place():
    widget = widgets.stepper(step="hidden_delta")
    before = widget.caption
    widget.controls["detail"].value = "layer"
    assert widget.caption == before

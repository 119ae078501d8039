"""The playground trains as the library does, with the library's backprop or the student's."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

import backprop_course as bp
from backprop_course import widgets
from backprop_course.plots import style

pytestmark = pytest.mark.filterwarnings("error")


def right(weights, biases, x, y, sigma, sigma_prime):
    grads = bp.backprop(bp.Network(weights, biases, bp.Activation("given", sigma, sigma_prime)), x, y)
    return grads.weights, grads.biases


def test_epoch_by_epoch_it_gives_the_librarys_run():
    settings = {"tau": 0.05, "batch_size": 5, "seed": 2, "loss": "cross_entropy"}
    widget = widgets.playground(data="xor", noise=0.3, test_fraction=0.5, hidden=[5], scale=2, epochs=3, **settings)
    widget.press("step")
    data = bp.datasets.xor(noise=0.3, test_fraction=0.5)
    net = bp.Network.random([2, 5, 1], "tanh", "logistic", seed=2, scale=2)
    run = bp.sgd(net, data.X_train, data.Y_train, epochs=4, held_out=(data.X_test, data.Y_test), **settings)
    assert widget.experiment.losses == pytest.approx(run.losses)
    assert widget.experiment.test_losses == pytest.approx(run.held_out_losses)


@pytest.mark.parametrize("edges", ["weights", "gradients"])
def test_every_weight_and_bias_is_an_edge_in_the_colour_of_its_sign(edges):
    widget = widgets.playground(hidden=[3], epochs=2, edges=edges)
    run = widget.experiment
    shown = run.net if edges == "weights" else bp.backprop(run.net, run.X, run.Y)
    values = np.concatenate([array.ravel() for array in shown.weights + shown.biases])
    drawn = [to_hex(colour) for shapes in widget.dashboard.network.ax.collections for colour in shapes.get_edgecolor()]
    assert drawn.count(style.POSITIVE.lower()) == np.sum(values > 0)
    assert drawn.count(style.NEGATIVE.lower()) == np.sum(values < 0)


def test_it_learns_its_default_problem():
    assert "100% of test samples right" in widgets.playground(epochs=100).caption


def test_a_feature_lets_one_neuron_learn_xor():
    plain, helped = (
        widgets.playground(data="xor", hidden=[], features=f, epochs=30) for f in (["x1", "x2"], ["x1*x2"])
    )
    assert plain.experiment.losses[-1] > 0.2 > 0.08 > helped.experiment.losses[-1]


def test_only_tau_batch_and_edges_keep_the_run():
    widget = widgets.playground(epochs=2)
    widget.set(tau=0.01, batch_size=1, edges="gradients")
    assert widget.experiment.epoch == 2
    widget.controls["hidden"].children[0].value = 3
    assert (widget.experiment.epoch, widget.experiment.net.sizes) == (0, [2, 4, 3, 4, 1])


def test_the_noise_follows_the_data_until_it_is_chosen():
    widget = widgets.playground(data="blobs")
    widget.set(data="spiral")
    assert widget["noise"] == 0.03
    widget.set(noise=0.1, data="moons")
    assert widget["noise"] == 0.1


@pytest.mark.parametrize("held_out", [0, 1, 10])
def test_a_dataset_of_flat_arrays_keeps_its_own_split(held_out):
    x = np.linspace(0, 3, 30)
    data = bp.datasets.Dataset(x[held_out:], x[held_out:] ** 2, x[:held_out], x[:held_out] ** 2)
    widget = widgets.playground(data=data, output_activation="linear", tau=0.01, epochs=5)
    assert widget.experiment.losses[-1] < widget.experiment.losses[0]
    assert ("test loss" in widget.caption, len(widget.experiment.X)) == (held_out > 0, 30 - held_out)


def test_the_last_input_cannot_be_switched_off():
    widget = widgets.playground(features=["x2"])
    toggle = widget.controls["features"].children[2]
    toggle.value = False
    assert (toggle.value, widget["features"]) == (True, ("x2",))


def test_pinned_runs_are_told_apart_by_their_settings_and_the_oldest_makes_way():
    widget = widgets.playground()
    for tau in (0.001, 0.003, 0.01, 0.03, 0.3):
        widget.press("reset")
        widget.set(tau=tau)
        widget.press("step")
        widget.press("pin")
    assert [pin.letter for pin in widget.pinned] == list("BCDA")
    assert f"A τ 0.3 → {widget.experiment.losses[-1]:.3g}" in widget.caption
    assert "tanh" not in widget.caption
    widget.press("unpin")
    assert "→" not in widget.caption


def test_after_divergence_a_smaller_tau_starts_again():
    widget = widgets.playground(activation="linear", tau=0.7, epochs=50)
    assert "Diverged" in widget.caption
    widget.set(tau=0.01)
    widget.press("step")
    assert widget.caption.startswith("Epoch 1 ")


def test_own_arrays_with_other_labels_and_units_are_learnt_and_left_alone():
    data = bp.datasets.blobs(test_fraction=0)
    X, Y = 2 * data.X_train + 1, 2 * data.Y_train.ravel().astype(int) - 1
    widget = widgets.playground(data=(X.tolist(), Y), epochs=20)
    assert "100% of test samples right" in widget.caption
    assert widget.dashboard.map.get_xlim()[1] > X[:, 0].max()
    assert widget.controls["loss"].disabled


def test_a_right_backprop_gives_the_same_run_even_if_it_spoils_its_arguments():
    def untidy(weights, biases, x, y, sigma, sigma_prime):
        grad_weights, grad_biases = right(weights, biases, x, y, sigma, sigma_prime)
        weights[0] *= 0
        x *= 0
        return grad_weights, [gradient[:, None] for gradient in grad_biases]

    own, library = (widgets.playground(backprop=function, epochs=3) for function in (untidy, None))
    assert own.experiment.losses == pytest.approx(library.experiment.losses)
    assert own.caption == library.caption


def test_a_wrong_backprop_is_really_trained_with_and_is_pointed_out():
    def uphill(*arguments):
        grad_weights, grad_biases = right(*arguments)
        return [*grad_weights[:-1], -grad_weights[-1]], grad_biases

    widget = widgets.playground(backprop=uphill, epochs=2)
    assert "Your gradient is not the library's in layer 3." in widget.caption
    assert widget.experiment.losses != pytest.approx(widgets.playground(epochs=2).experiment.losses)
    widget.set(backprop="library")
    assert "Your gradient" not in widget.caption


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda W, b: None, "must return (grad_weights, grad_biases); it returned None"),
        (lambda W, b: (W[:1], b), "one array for each of the 3 layers"),
        (lambda W, b: ([m.T for m in W], b), "weight gradient for layer 1 must have shape (4, 2); it has shape (2, 4)"),
        (lambda W, b: (W, [0, 0, 0]), "bias gradient for layer 1 must have shape (4,)"),
        (lambda W, b: W[0] @ W[0], "ValueError: matmul"),
        (lambda W, b: ([m * np.nan for m in W], b), "Your gradient is not the library's"),
    ],
)
def test_a_broken_backprop_is_explained_in_the_widget(answer, message):
    widget = widgets.playground(backprop=lambda W, b, *_: answer(W, b))
    assert message in widget.caption
    widget.press("step")
    assert message in widget.caption

"""The two passes, against the board's equations and finite differences."""

import numpy as np
import pytest

import backprop_course as bp

SINE = bp.Activation("sine", np.sin, np.cos)


def random_problem(seed, depth, activation, output=None, n=5):
    rng = np.random.default_rng([seed, depth])
    sizes = rng.integers(1, 5, depth + 1)
    weights = bp.Network.random(sizes, activation, seed=rng).weights
    net = bp.Network(weights, [rng.normal(0, 0.5, m) for m in sizes[1:]], activation, output)
    return net, rng.normal(size=(n, sizes[0])), rng.uniform(size=(n, sizes[-1]))


def finite_differences(f, array, h=1e-6):
    result = np.zeros_like(array)
    for i in np.ndindex(array.shape):
        middle = array[i]
        array[i] = middle + h
        above = f()
        array[i] = middle - h
        result[i] = (above - f()) / (2 * h)
        array[i] = middle
    return result


@pytest.mark.parametrize("loss", ["squared_error", "cross_entropy"])
@pytest.mark.parametrize("activation", [*bp.ACTIVATIONS, SINE], ids=str)
def test_gradients_agree_with_finite_differences(activation, loss):
    for seed, depth in [(seed, depth) for seed in range(3) for depth in range(1, 7)]:
        net, X, Y = random_problem(seed, depth, activation, "logistic" if loss == "cross_entropy" else None, 1 + seed)
        grads = bp.backprop(net, X, Y, loss) if seed else bp.backprop(net, X[0], Y[0], loss)
        for got, array in zip(grads.weights + grads.biases, net.weights + net.biases, strict=True):
            right = finite_differences(lambda p=(net, X, Y): bp.mean_loss(*p, loss), array)
            np.testing.assert_allclose(got, right, rtol=1e-5, atol=1e-7, strict=True)


def test_a_neuron_worked_by_hand():
    net = bp.Network([[[2, -1]]], [[-1]])  # z = 0 at x = (1, 1), so ŷ = ½ and σ′ = ¼
    grads = bp.backprop(net, [1, 1], 1)
    assert bp.mean_loss(net, [[1, 1]], [1]) == 0.25
    assert grads.delta[1].tolist() == grads.b[1].tolist() == [-0.25]
    assert grads.W[1].tolist() == [[-0.25, -0.25]]


def test_every_z_a_and_delta_is_exposed_by_layer_number():
    net, (x, *_), (y, *_) = random_problem(1, 3, "tanh")
    trace, grads = bp.forward(net, x), bp.backprop(net, x, y)
    assert (list(trace.a), list(trace.z), list(grads.delta)) == ([0, 1, 2, 3], [1, 2, 3], [1, 2, 3])
    np.testing.assert_array_equal(trace.a[0], x)
    for l in (1, 2, 3):
        np.testing.assert_allclose(trace.z[l], net.W[l] @ trace.a[l - 1] + net.b[l], strict=True)
        upstream = 2 * (trace.a[3] - y) if l == 3 else net.W[l + 1].T @ grads.delta[l + 1]
        np.testing.assert_allclose(grads.delta[l], upstream / np.cosh(trace.z[l]) ** 2, strict=True)
        np.testing.assert_allclose(grads.W[l], np.outer(grads.delta[l], trace.a[l - 1]), strict=True)
    with pytest.raises(KeyError, match="from 1 to 3"):
        net.W[0]


def test_a_batch_averages_its_samples():
    net, X, Y = random_problem(2, 3, "relu", "linear")
    batch, singles = bp.backprop(net, X, Y), [bp.backprop(net, x, y) for x, y in zip(X, Y)]
    for l in (1, 2, 3):
        np.testing.assert_allclose(batch.W[l], np.mean([g.W[l] for g in singles], axis=0), atol=1e-14)
        np.testing.assert_allclose(batch.delta[l], [g.delta[l] for g in singles], atol=1e-14)
    np.testing.assert_allclose(net.predict(X), [bp.forward(net, x).a[3] for x in X])


def test_the_mean_loss_of_many_samples():
    net, X, Y = random_problem(0, 2, "tanh", n=1300)
    assert bp.mean_loss(net, X, Y) == pytest.approx(((net.predict(X) - Y) ** 2).sum(axis=1).mean())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("sigma", bp.ACTIVATIONS.values(), ids=str)
def test_activations_are_finite_and_quiet_for_any_finite_z(sigma, dtype):
    info = np.finfo(dtype)
    z = np.array([0, info.tiny, 1, 50, 100, 800, 1e30, info.max], dtype)
    for values in (sigma(z), sigma(-z), sigma.derivative(z), sigma.derivative(-z)):
        assert np.isfinite(values).all()
        assert values.dtype == dtype
    np.testing.assert_allclose(np.ones(len(z)) * sigma.slope(-z, sigma(-z)), sigma.derivative(-z), atol=1e-7)


def test_the_logistic_keeps_its_precision_far_to_the_left():
    assert bp.ACTIVATIONS["logistic"](-50) == pytest.approx(np.exp(-50), rel=1e-14, abs=0)


@pytest.mark.filterwarnings("error")
def test_cross_entropy_survives_a_saturated_output():
    net = bp.Network([[[1000.0]]], [[0.0]])
    assert bp.mean_loss(net, [1], [0], "cross_entropy") == 1000
    assert bp.backprop(net, [1], [0], "cross_entropy").b[1] == 1


def test_accuracy_for_one_hot_binary_and_multi_label_targets():
    net = bp.Network([np.eye(2)], [[0, 0]], "linear")
    assert bp.accuracy(net, [[0.2, 0.1], [0.2, 0.1]], [[1, 0], [0, 1]]) == 0.5
    assert bp.accuracy(net, [[0.9, 0.8], [0.9, 0.1], [0.1, 0.1]], [[1, 1], [1, 1], [0, 0]]) == 2 / 3
    assert bp.accuracy(bp.Network([[[1]]], [[0]], "linear"), [0.9, 0.1], [1, 1]) == 0.5

"""Bad input gets an error that names the argument and what was expected."""

import numpy as np
import pytest

import backprop_course as bp

NET = bp.Network.random([2, 3, 2], "tanh")
X, Y = np.zeros((4, 2)), np.zeros((4, 2))

CASES = {
    r"X must have shape \(n, 2\).*\(2, 4\)": lambda: bp.sgd(NET, X.T, Y),
    r"X must have shape \(n, 2\).*\(2,\)": lambda: NET.predict([1, 2]),
    r"Y must have shape \(n, 2\).*\(4,\)": lambda: bp.sgd(NET, X, np.zeros(4)),
    r"Y must have shape \(n, 2\).*\(4, 1\)": lambda: bp.mean_loss(NET, X, np.zeros((4, 1))),
    r"Y must have one row for each of the 4 samples; got 1": lambda: bp.sgd(NET, X, Y[:1]),
    r"X is empty": lambda: bp.sgd(NET, X[:0], Y[:0]),
    r"X must hold finite numbers; got nan at \[0, 1\]": lambda: bp.sgd(NET, [[0, np.nan]], [[0, 0]]),
    r"X must hold real numbers, in rows of equal length": lambda: NET.predict([[1, 2], [3]]),
    r"X must hold real numbers.*'a'": lambda: NET.predict([["a", "b"]]),
    r"X must hold real numbers.*1j": lambda: NET.predict([[1j, 0]]),
    r"x must have shape \(2,\).*\(3,\)": lambda: bp.forward(NET, [1, 2, 3]),
    r"x must have shape \(n, 2\).*\(2, 1\)": lambda: bp.forward(NET, [[1], [2]]),
    r"y must have shape \(2,\).*\(1,\)": lambda: bp.backprop(NET, [1, 2], 1),
    r"y must have shape \(2,\).*\(2, 1\)": lambda: bp.backprop(NET, [1, 2], [[1], [0]]),
    r"tau must be a finite number > 0; got 0": lambda: bp.sgd(NET, X, Y, tau=0),
    r"tau must be a finite number > 0; got nan": lambda: bp.sgd(NET, X, Y, tau=np.nan),
    r"tau\(3\) must be a finite number > 0; got 0": lambda: bp.sgd(NET, X, Y, tau=lambda t: 3 - t),
    r"each of taus must be.*got -1": lambda: bp.sweep(NET, X, Y, [0.1, -1]),
    r"taus must be a list": lambda: bp.sweep(NET, X, Y, 0.1),
    r"epochs must be a whole number.*2.5": lambda: bp.sgd(NET, X, Y, epochs=2.5),
    r"batch_size must be a whole number, at least 1": lambda: bp.sgd(NET, X, Y, batch_size=0),
    r"seed must be a whole number": lambda: bp.sgd(NET, X, Y, seed=None),
    r"tolerance must be a finite number ≥ 0": lambda: bp.sgd(NET, X, Y, tolerance=-1),
    r"sampling must be one of 'shuffle', 'uniform'": lambda: bp.sgd(NET, X, Y, sampling="random"),
    r"held_out must be a pair": lambda: bp.sgd(NET, X, Y, held_out=X),
    r"held_out's Y must have one row": lambda: bp.sgd(NET, X, Y, held_out=(X, Y[:2])),
    r"loss must be one of": lambda: bp.sgd(NET, X, Y, loss="mse"),
    r"needs output_activation='logistic'; got 'tanh'": lambda: bp.sgd(NET, X, Y, loss="cross_entropy"),
    r"targets Y in \[0, 1\]": lambda: bp.sgd(bp.Network.random([2, 2]), X, Y - 1, loss="cross_entropy"),
    r"Y must hold only the labels 0 and 1": lambda: bp.accuracy(NET, X, Y + 0.5),
    r"^activation must be one of.*'logistic'.*got 'sigmoid'": lambda: bp.Network.random([2, 1], "sigmoid"),
    r"output_activation must be one of": lambda: bp.Network.random([2, 1], "tanh", np.tanh),
    r"sizes must be a list of two or more": lambda: bp.Network.random([2]),
    r"each of sizes must be.*got 0": lambda: bp.Network.random([2, 0, 1]),
    r"dtype must be": lambda: bp.Network.random([2, 1], dtype=int),
    r"weights\[1\] must be a matrix of shape \(M_2, 3\)": lambda: bp.Network([NET.W[1]] * 2, NET.biases),
    r"biases\[0\] must have shape \(3,\)": lambda: bp.Network(NET.weights, [0, 0]),
    r"biases must have one vector for each of the 2": lambda: bp.Network(NET.weights, NET.biases[:1]),
    r"derivative must return an array with the shape of z": lambda: bp.Activation("own", np.sin, np.sum),
    r"function must be a function that works on a whole array": lambda: bp.Activation("own", lambda z: max(z, 0), abs),
    r"function must return a new array": lambda: bp.Activation("own", lambda z: np.sin(z, out=z), np.cos),
    r"test_fraction must leave some": lambda: bp.datasets.moons(test_fraction=1),
    r"noise must be": lambda: bp.datasets.moons(noise=-1),
}


@pytest.mark.parametrize("message", CASES)
def test_the_error_names_the_cause(message):
    with pytest.raises(ValueError, match=message):
        CASES[message]()


def test_a_network_keeps_its_own_copies():
    W, b = np.ones((1, 2)), np.zeros(1)
    net = bp.Network([W], [b], "linear")
    W[:], b[:] = 5, 5
    assert net.predict([[1, 1]]) == 2

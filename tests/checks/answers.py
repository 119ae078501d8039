"""A right answer to each lecture exercise."""

import numpy as np


def relu(z):
    return np.maximum(z, 0)


def tanh(z):
    return (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))


def logistic(z):
    return 1 / (1 + np.exp(-z))


def linear_prime(z):
    return np.ones_like(z)


def relu_prime(z):
    return (z > 0) * 1.0


def tanh_prime(z):
    return 1 - np.tanh(z) ** 2


def logistic_prime(z):
    return logistic(z) * (1 - logistic(z))


def neuron_output(w, b, x, sigma):
    return sigma(x @ w + b)


def neuron_delta(w, b, x, y, sigma, sigma_prime):
    z = x @ w + b
    return 2 * (sigma(z) - y) * sigma_prime(z)


def neuron_gradients(w, b, x, y, sigma, sigma_prime):
    delta = neuron_delta(w, b, x, y, sigma, sigma_prime)
    return delta * x, delta


def neuron_step(w, b, x, y, sigma, sigma_prime, tau):
    grad_w, grad_b = neuron_gradients(w, b, x, y, sigma, sigma_prime)
    return w - tau * grad_w, b - tau * grad_b


def train_neuron(w, b, X, y, sigma, sigma_prime, tau, epochs, rng):
    losses = [np.mean((sigma(X @ w + b) - y) ** 2)]
    for _ in range(epochs):
        for i in rng.permutation(len(X)):
            w, b = neuron_step(w, b, X[i], y[i], sigma, sigma_prime, tau)
        losses.append(np.mean((sigma(X @ w + b) - y) ** 2))
    return w, b, losses


def forward(weights, biases, x, sigma):
    zs, activations = [], [x]
    for W, b in zip(weights, biases):
        zs.append(W @ activations[-1] + b)
        activations.append(sigma(zs[-1]))
    return zs, activations


def output_delta(z, a, y, sigma_prime):
    return 2 * (a - y) * sigma_prime(z)


def hidden_delta(W_next, delta_next, z, sigma_prime):
    return (W_next.T @ delta_next) * sigma_prime(z)


def weight_gradient(delta, a_before):
    return np.outer(delta, a_before)


def bias_gradient(delta):
    return delta


def backprop(weights, biases, x, y, sigma, sigma_prime):
    zs, activations = forward(weights, biases, x, sigma)
    deltas = [output_delta(zs[-1], activations[-1], y, sigma_prime)]
    for l in range(len(weights) - 1, 0, -1):
        deltas.insert(0, hidden_delta(weights[l], deltas[0], zs[l - 1], sigma_prime))
    return [weight_gradient(d, a) for d, a in zip(deltas, activations)], [bias_gradient(d) for d in deltas]


def sgd_step(weights, biases, x, y, sigma, sigma_prime, tau):
    grad_weights, grad_biases = backprop(weights, biases, x, y, sigma, sigma_prime)
    return [W - tau * g for W, g in zip(weights, grad_weights)], [b - tau * g for b, g in zip(biases, grad_biases)]


def mean_loss(weights, biases, X, Y, sigma):
    return np.mean([np.sum((forward(weights, biases, x, sigma)[1][-1] - y) ** 2) for x, y in zip(X, Y)])


def train(weights, biases, X, Y, sigma, sigma_prime, tau, epochs, rng):
    losses = [mean_loss(weights, biases, X, Y, sigma)]
    for _ in range(epochs):
        for i in rng.permutation(len(X)):
            weights, biases = sgd_step(weights, biases, X[i], Y[i], sigma, sigma_prime, tau)
        losses.append(mean_loss(weights, biases, X, Y, sigma))
    return weights, biases, losses

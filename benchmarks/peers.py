"""The same training run, written for this library and for each thing that a user might pick instead.

The work is fixed: tanh hidden layers, a linear output (the only one that scikit-learn has for squared error),
float64, plain SGD from the same weights, a reshuffle every epoch. Each function sets up, and returns the run to time.
A run gives its trained (weights, biases). Only ours also evaluates the loss on all the data after every epoch.
"""

import warnings

import numpy as np

import backprop_course as bp


def orders(n, epochs):
    """The shuffles that bp.sgd makes with seed 0."""
    rng = np.random.default_rng(0)
    return [rng.permutation(n) for _ in range(epochs)]


def ours(net, X, Y, tau, epochs, batch_size):
    def run():
        trained = bp.sgd(net, X, Y, tau, epochs, batch_size, progress=False).network
        return trained.weights, trained.biases

    return run


def textbook(net, X, Y, tau, epochs, batch_size):
    """The baseline: one sample at a time, and fresh arrays for every update."""

    def gradients(weights, biases, x, y):
        a, z = [x], []
        for l, (W, b) in enumerate(zip(weights, biases), start=1):
            z.append(W @ a[-1] + b)
            a.append(np.tanh(z[-1]) if l < len(weights) else z[-1])
        deltas = [2 * (a[-1] - y)]
        for l in range(len(weights) - 1, 0, -1):
            deltas.insert(0, (weights[l].T @ deltas[0]) * (1 - np.tanh(z[l - 1]) ** 2))
        return [np.outer(delta, before) for delta, before in zip(deltas, a)], deltas

    def run():
        weights, biases = net.weights, net.biases
        for order in orders(len(X), epochs):
            for start in range(0, len(X), batch_size):
                grad_W, grad_b = gradients(weights, biases, X[order[start]], Y[order[start]])
                for i in order[start + 1 : start + batch_size]:
                    more_W, more_b = gradients(weights, biases, X[i], Y[i])
                    grad_W = [g + more for g, more in zip(grad_W, more_W)]
                    grad_b = [g + more for g, more in zip(grad_b, more_b)]
                weights = [W - tau / batch_size * g for W, g in zip(weights, grad_W)]
                biases = [b - tau / batch_size * g for b, g in zip(biases, grad_b)]
        return weights, biases

    return run


def scikit_learn(net, X, Y, tau, epochs, batch_size):
    """It draws its own weights and shuffles, so its result is not compared."""
    from sklearn.neural_network import MLPRegressor

    def run():
        settings = {"solver": "sgd", "alpha": 0, "momentum": 0, "n_iter_no_change": epochs, "random_state": 0}
        model = MLPRegressor(
            hidden_layer_sizes=net.sizes[1:-1],
            activation="tanh",
            batch_size=batch_size,
            learning_rate_init=2 * tau,  # its loss has the ½
            max_iter=epochs,
            **settings,
        )
        with warnings.catch_warnings(action="ignore"):
            model.fit(X, Y if Y.shape[1] > 1 else Y[:, 0])
        assert model.n_iter_ == epochs

    return run


def pytorch(net, X, Y, tau, epochs, batch_size):
    import torch

    X, Y = torch.from_numpy(X), torch.from_numpy(Y)

    def run():
        linears = [torch.nn.Linear(W.shape[1], W.shape[0], dtype=torch.float64) for W in net.weights]
        for linear, W, b in zip(linears, net.weights, net.biases):
            linear.load_state_dict({"weight": torch.from_numpy(W), "bias": torch.from_numpy(b)})
        model = torch.nn.Sequential(*[part for linear in linears for part in (linear, torch.nn.Tanh())][:-1])
        optimiser = torch.optim.SGD(model.parameters(), lr=tau / batch_size)
        for order in orders(len(X), epochs):
            for x, y in zip(X[order].split(batch_size), Y[order].split(batch_size)):
                optimiser.zero_grad()
                torch.nn.functional.mse_loss(model(x), y, reduction="sum").backward()
                optimiser.step()
        return [m.weight.detach().numpy() for m in linears], [m.bias.detach().numpy() for m in linears]

    return run


def jax_scan(net, X, Y, tau, epochs, batch_size):
    """The whole run is one compiled `scan`. The first call compiles it."""
    import jax

    jax.config.update("jax_enable_x64", True)

    def loss(parameters, a, y):
        for l, (W, b) in enumerate(zip(*parameters), start=1):
            a = jax.numpy.tanh(a @ W.T + b) if l < net.L else a @ W.T + b
        return ((a - y) ** 2).sum() / batch_size

    @jax.jit
    def train(parameters, X, Y, batches):
        def step(parameters, i):
            return jax.tree.map(lambda p, g: p - tau * g, parameters, jax.grad(loss)(parameters, X[i], Y[i])), None

        return jax.lax.scan(step, parameters, batches)[0]

    def run():
        batches = np.reshape(orders(len(X), epochs), (-1, batch_size))
        return jax.block_until_ready(train((net.weights, net.biases), X, Y, batches))

    return run

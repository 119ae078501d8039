"""The four programs of problem set 3. Each loss is right, and each gradient has one fault.

Every program has its own way of holding a network, as other people's code does. The problem set prints these
functions, and students import them to experiment.
"""

from collections.abc import Callable

import numpy as np

from ...arguments import Array

Function = Callable[[Array], Array]


def rows_loss(params: dict[str, Array], X: Array, Y: Array, sigma: Function) -> float:
    """X is n × p and Y is n × q. params holds "U" (p × M) and "V" (M × q)."""
    out = sigma(X @ params["U"]) @ params["V"]
    return float(np.sum((out - Y) ** 2) / len(X))


def rows_gradients(
    params: dict[str, Array], X: Array, Y: Array, sigma: Function, sigma_prime: Function
) -> dict[str, Array]:
    pre = X @ params["U"]
    hidden = sigma(pre)
    residual = hidden @ params["V"] - Y
    d_out = 2 * residual / residual.size
    d_pre = (d_out @ params["V"].T) * sigma_prime(pre)
    return {"U": X.T @ d_pre, "V": hidden.T @ d_out}


def stack_loss(layers: list[Array], x: Array, y: Array, sigma: Function) -> float:
    """A layer is one matrix, whose last column is the bias. The last layer has no σ."""
    for layer in layers[:-1]:
        x = sigma(layer @ np.append(x, 1))
    return float(np.sum((layers[-1] @ np.append(x, 1) - y) ** 2))


def stack_gradients(layers: list[Array], x: Array, y: Array, sigma: Function, sigma_prime: Function) -> list[Array]:
    inputs, gains = [], []
    for layer in layers[:-1]:
        inputs.append(np.append(x, 1))
        gains.append(sigma_prime(layer @ inputs[-1]))
        x = sigma(layer @ inputs[-1])
    error = 2 * (layers[-1] @ np.append(x, 1) - y)
    grads = [np.outer(error, np.append(x, 1))]
    for i in reversed(range(len(inputs))):
        error = error @ layers[i + 1][:, :-1]
        grads.insert(0, np.outer(error * gains[i], inputs[i]))
    return grads


def words_loss(table: Array, v: Array, words: list[int], y: float, sigma: Function) -> float:
    """Row i of table is word i's vector. words lists a sentence's words by number."""
    meaning = table[words].mean(axis=0)
    return float((sigma(meaning @ v) - y) ** 2)


def words_gradients(
    table: Array, v: Array, words: list[int], y: float, sigma: Function, sigma_prime: Function
) -> tuple[Array, Array]:
    meaning = table[words].mean(axis=0)
    d_score = 2 * (sigma(meaning @ v) - y) * sigma_prime(meaning @ v)
    d_table = np.zeros(table.shape)
    d_table[words] += d_score * v / len(words)
    return d_table, d_score * meaning


def packed_loss(theta: Array, x: Array, y: float, sigma: Function) -> float:
    """theta is flat. Each hidden node has p + 1 entries: p weights in, then one out."""
    nodes = theta.reshape(-1, len(x) + 1)
    hidden = sigma(np.clip(nodes[:, :-1] @ x, -10, 10))
    return float((nodes[:, -1] @ hidden - y) ** 2)


def packed_gradients(theta: Array, x: Array, y: float, sigma: Function, sigma_prime: Function) -> Array:
    nodes = theta.reshape(-1, len(x) + 1)
    pre = np.clip(nodes[:, :-1] @ x, -10, 10)
    d_out = 2 * (nodes[:, -1] @ sigma(pre) - y)
    d_pre = d_out * nodes[:, -1] * sigma_prime(pre)
    return np.column_stack([np.outer(d_pre, x), d_out * sigma(pre)]).ravel()

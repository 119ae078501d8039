"""Every pair of common mistakes that can be made in one `backprop`."""

# A table, with one mistake a line.
# ruff: noqa: E501
# fmt: off

from itertools import combinations

from tests.checks.corpus import Style

SOURCE = """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    zs, a = [], [x]
    for W, b in zip(weights, biases):
        zs.append(W @ a[-1] + b)
        a.append(sigma(zs[-1]))
    error = 2 * (a[-1] - y)
    d = error * sigma_prime(zs[-1])
    gW, gb = [], []
    for l in reversed(range(len(zs))):
        if gW:
            error = weights[l + 1].T @ d
            d = error * sigma_prime(zs[l])
        gW.insert(0, np.outer(d, a[l]))
        gb.insert(0, 1 * d)
    return gW, gb
"""
# The part of the code that each mistake alters, its step, and the edit. Two in one part exclude each other.
EDITS = {
    "forward_bias_missing": ("z", "forward", " + b)", ")"),
    "missing_factor_2": ("2", "output_delta", "2 * ", ""),
    "sign_flipped": ("miss", "output_delta", "a[-1] - y", "y - a[-1]"),
    "mean_instead_of_sum": ("mean", "output_delta", "    d = error * sigma_prime(zs[-1])", "    error = error / len(y)\n    d = error * sigma_prime(zs[-1])"),
    "residual_uses_z": ("miss", "output_delta", "a[-1] - y", "zs[-1] - y"),
    "output_sigma_prime_missing": ("last slope", "output_delta", " * sigma_prime(zs[-1])", ""),
    "hidden_sigma_prime_missing": ("slope", "hidden_delta", " * sigma_prime(zs[l])", ""),
    "sigma_prime_of_a": ("slope", "hidden_delta", "prime(zs[l])", "prime(a[l + 1])"),
    "sigma_instead_of_sigma_prime": ("slope", "hidden_delta", "sigma_prime(zs[l])", "sigma(zs[l])"),
    "hardcoded_activation_derivative": ("slope", "hidden_delta", "sigma_prime(zs[l])", "a[l + 1] * (1 - a[l + 1])"),
    "sigma_prime_wrong_layer": ("slope", "hidden_delta", "prime(zs[l])", "prime(zs[l + 1])"),
    "missing_transpose": ("back", "hidden_delta", "].T @", "] @"),
    "wrong_layer_weights": ("back", "hidden_delta", "weights[l + 1]", "weights[l]"),
    "propagates_error_not_delta": ("back", "hidden_delta", "@ d\n", "@ error\n"),
    "updates_during_backward": ("back", "hidden_delta", "weights[l + 1]", "(weights[l + 1] - 0.1 * np.outer(d, a[l + 1]))"),
    "dW_transposed": ("outer", "weight_gradient", "outer(d, a[l])", "outer(a[l], d)"),
    "dW_uses_z": ("outer", "weight_gradient", "d, a[l])", "d, [x, *zs][l])"),
    "dW_wrong_activation": ("outer", "weight_gradient", "(0, np.outer(d, a[l]))", "(0, np.outer(d, a[l + 1]))"),
    "bias_gradient_missing": ("bias", "bias_gradient", "1 * d", "0 * d"),
    "bias_gradient_collapsed": ("bias", "bias_gradient", "1 * d", "d.sum()"),
    "bias_gradient_before_sigma_prime": ("bias", "bias_gradient", "1 * d", "error"),
    "lists_reversed": ("return", "interface", "gW, gb\n", "gW[::-1], gb[::-1]\n"),
    "mutates_inputs": ("arguments", "interface", "    return", "    y *= 0\n    return"),
}

ANSWERS = []
_style = Style(ANSWERS, "backprop", SOURCE)
for (one, first), (other, second) in combinations(EDITS.items(), 2):
    if first[0] != second[0]:
        _style.wrong(f"{one}+{other}", f"{first[1]} {second[1]}", *first[2:], *second[2:])

from dataclasses import dataclass


@dataclass(frozen=True)
class Answers:
    """`pasted` is the nearest code from the lessons, for a variant that such code must fail."""

    wrong: list
    right: list
    pasted: str | None = None


LESSON_NEURON = """
    z = x @ w + b
    delta = 2 * (sigma(z) - y) * sigma_prime(z)
"""

LESSON_BACKPROP = """
    z, a, L = {}, {0: x}, len(weights)
    for l in range(1, L + 1):
        z[l] = weights[l - 1] @ a[l - 1] + biases[l - 1]
        a[l] = sigma(z[l])
    delta = {L: 2 * (a[L] - y) * sigma_prime(z[L])}
    for l in range(L - 1, 0, -1):
        delta[l] = (weights[l].T @ delta[l + 1]) * sigma_prime(z[l])
    dW, db = [np.outer(delta[l], a[l - 1]) for l in z], [delta[l] for l in z]
"""


def lesson_backprop(*edits, before="", then="return dW, db"):
    """The lessons' algorithm with these (old, new) edits, and a line before and after it."""
    code = LESSON_BACKPROP
    for old, new in edits:
        assert old in code, old
        code = code.replace(old, new)
    return f"    {before}{code}    {then}"

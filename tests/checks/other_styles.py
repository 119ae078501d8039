"""Answers to `backprop` that are organised in less usual ways."""

# ruff: noqa: E501 (a table: one answer a line)
# fmt: off

from tests.checks.corpus import Style

ANSWERS = []
F, O, H, W, B, I = "forward ", "output_delta ", "hidden_delta ", "weight_gradient ", "bias_gradient ", "interface "

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    thetas = [np.column_stack([b, W]) for W, b in zip(weights, biases)]
    ins, zs, v = [], [], x
    for T in thetas:
        ins.append(np.concatenate([[1.0], v]))
        zs.append(T @ ins[-1])
        v = sigma(zs[-1])
    d = 2 * (v - y) * sigma_prime(zs[-1])
    G = [np.outer(d, ins[-1])]
    for l in range(len(thetas) - 1, 0, -1):
        d = (thetas[l].T @ d)[1:] * sigma_prime(zs[l - 1])
        G.insert(0, np.outer(d, ins[l - 1]))
    return [g[:, 1:] for g in G], [g[:, 0] for g in G]
""")
s.wrong("?", H, "@ d)[1:]", "@ d)[:-1]")
s.wrong("?", H + I, "@ d)[1:]", "@ d)")
s.wrong("?", F, "[[1.0], v]", "[v, [1.0]]")
s.wrong("forward_bias_missing+bias_gradient_missing", F + B, "[1.0]", "[0.0]")
s.wrong("forward_bias_subtracted", F + B, "[1.0]", "[-1.0]")
s.wrong("bias_gradient_times_input", B, "g[:, 0]", "g[:, -1]")
s.wrong("?", W + I, "g[:, 1:] for", "g for")
s.wrong("sigma_prime_of_a", H, "zs[l - 1]", "ins[l][1:]")
s.wrong("sigma_prime_of_a", O, "sigma_prime(zs[-1])", "sigma_prime(v)")
s.wrong("extra_factor_2", O, "d = 2", "d = 4")
s.wrong("mean_instead_of_sum+missing_factor_2", O, "d = 2", "d = 1 / y.size")
s.wrong("wrong_batch_scaling", O + W + B, "d = 2", "d = 2 / len(weights)")
s.wrong("wrong_layer_delta", W + B + H, "        d = (thetas[l].T @ d)[1:] * sigma_prime(zs[l - 1])\n        G.insert(0, np.outer(d, ins[l - 1]))", "        G.insert(0, np.outer(d, ins[l - 1]))\n        d = (thetas[l].T @ d)[1:] * sigma_prime(zs[l - 1])")

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    p = {"A0": np.atleast_2d(x)}
    L = len(weights)
    for i in range(1, L + 1):
        p[f"Z{i}"] = p[f"A{i - 1}"].dot(weights[i - 1].T) + biases[i - 1]
        p[f"A{i}"] = sigma(p[f"Z{i}"])
    g = {f"dA{L}": 2 * (p[f"A{L}"] - y)}
    for i in range(L, 0, -1):
        g[f"dZ{i}"] = np.multiply(g[f"dA{i}"], sigma_prime(p[f"Z{i}"]))
        g[f"dW{i}"] = g[f"dZ{i}"].T.dot(p[f"A{i - 1}"])
        g[f"db{i}"] = g[f"dZ{i}"].sum(axis=0)
        g[f"dA{i - 1}"] = g[f"dZ{i}"].dot(weights[i - 1])
    return [g[f"dW{i + 1}"] for i in range(L)], [g[f"db{i + 1}"] for i in range(L)]
""")
s.wrong("dW_transposed", W + I, 'g[f"dZ{i}"].T.dot(p[f"A{i - 1}"])', 'p[f"A{i - 1}"].T.dot(g[f"dZ{i}"])')
s.wrong("missing_transpose", H, '.dot(weights[i - 1])\n', '.dot(weights[i - 1].T)\n')
s.wrong("forward_transposed", F, "weights[i - 1].T", "weights[i - 1]")
s.wrong("wrong_layer_weights", H, '.dot(weights[i - 1])\n', '.dot(weights[i - 2])\n')
s.wrong("wrong_layer_weights", H, '.dot(weights[i - 1])\n', '.dot(weights[-1])\n')
s.wrong("bias_gradient_collapsed", B + I, "axis=0", "axis=1")
s.wrong("bias_gradient_before_sigma_prime", B, 'g[f"dZ{i}"].sum', 'g[f"dA{i}"].sum')
s.wrong("dW_before_sigma_prime", W, 'g[f"dZ{i}"].T', 'g[f"dA{i}"].T')
s.wrong("dW_before_sigma_prime+bias_gradient_before_sigma_prime|output_sigma_prime_missing+sigma_prime_wrong_layer", O + H + W + B, 'g[f"dZ{i}"].T', 'g[f"dA{i}"].T', 'g[f"dZ{i}"].sum', 'g[f"dA{i}"].sum')
s.wrong("propagates_error_not_delta", H, '= g[f"dZ{i}"].dot(w', '= g[f"dA{i}"].dot(w')
s.wrong("wrong_operand|upstream_gradient_dropped", H, '= g[f"dZ{i}"].dot(w', '= p[f"Z{i}"].dot(w')
s.wrong("matmul_instead_of_elementwise", O + H, 'np.multiply(g[f"dA{i}"], sigma_prime(p[f"Z{i}"]))', 'np.dot(g[f"dA{i}"], sigma_prime(p[f"Z{i}"]))')
s.wrong("matmul_instead_of_elementwise", O + H, 'np.multiply(g[f"dA{i}"], sigma_prime(p[f"Z{i}"]))', 'np.dot(g[f"dA{i}"], sigma_prime(p[f"Z{i}"]).T)')
s.wrong("index_out_of_range|layer_skipped", I + H + W + B, "range(L, 0, -1)", "range(L, 1, -1)")
s.wrong("index_out_of_range|layer_skipped", I + F + O, "range(1, L + 1)", "range(1, L)")
s.wrong("wrong_operand|target_missing", O + H, 'np.multiply(g[f"dA{i}"]', 'np.multiply(p[f"A{i}"]')
s.wrong("sigma_prime_wrong_layer", O + H, 'sigma_prime(p[f"Z{i}"])', 'sigma_prime(p[f"Z{max(i - 1, 1)}"])')
s.wrong("wrong_layer", O, 'p[f"A{L}"] - y', 'p[f"A{L - 1}"] - y')
s.wrong("wrong_operand", O, '"] - y', '"] - x')
s.wrong("derivative_misderived", O + H, 'sigma_prime(p[f"Z{i}"])', '1 - sigma_prime(p[f"Z{i}"]) ** 2')
s.wrong("sign_only", O + H, 'sigma_prime(p[f"Z{i}"])', 'sigma_prime(p[f"Z{i}"]) > 0')
s.wrong("extra_factor", O + H, 'sigma_prime(p[f"Z{i}"])', 'sigma_prime(p[f"Z{i}"]) * p[f"A{i}"]')
s.wrong("extra_term", O + H, 'sigma_prime(p[f"Z{i}"])', 'sigma_prime(p[f"Z{i}"]) + 0.1')
s.wrong("sigma_prime_of_delta", O + H, 'sigma_prime(p[f"Z{i}"])', 'sigma_prime(g[f"dA{i}"])')
s.wrong("sign_only|wrong_loss", O, '2 * (p[f"A{L}"] - y)', 'np.sign(p[f"A{L}"] - y)')
s.wrong("loss_instead_of_derivative", O, '2 * (p[f"A{L}"] - y)', '0.5 * np.sum((p[f"A{L}"] - y) ** 2)')
s.wrong("gradient_rescaled", O, '2 * (p[f"A{L}"] - y)', '2 * (p[f"A{L}"] - y) * np.sum((p[f"A{L}"] - y) ** 2)')
s.wrong("target_missing", O, '(p[f"A{L}"] - y)', 'p[f"A{L}"]')
s.wrong("?", O, '"] - y', '"] - np.argmax(y)')
s.wrong("prediction_rounded", O, '(p[f"A{L}"] - y)', '(np.argmax(p[f"A{L}"]) - y)')
s.right('g[f"dZ{i}"].sum(axis=0)', 'g[f"dZ{i}"].T')

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    a, slopes = [x], []
    for W, b in zip(weights, biases):
        z = W @ a[-1]
        z += b
        slopes.append(sigma_prime(z))
        a.append(sigma(z))
    gw = [np.zeros_like(W) for W in weights]
    gb = [np.zeros_like(b) for b in biases]
    J = np.diag(slopes[-1])
    for l in range(len(weights) - 1, -1, -1):
        delta = 2 * (a[-1] - y) @ J
        gw[l] += np.outer(delta, a[l])
        gb[l] += delta
        if l:
            J = J @ weights[l] @ np.diag(slopes[l - 1])
    return gw, gb
""")
s.wrong("weight_decay_added|extra_term", W, "np.zeros_like(W)", "W.copy()")
s.wrong("extra_term", W + B, "zeros_like", "ones_like")
s.wrong("sign_flipped", O + W + B, "] += ", "] -= ")
s.wrong("sign_flipped", B, "gb[l] += ", "gb[l] -= ")
s.wrong("?", O + W + B, "] += ", "] *= ")
s.wrong("mutates_inputs+weight_decay_added|mutates_inputs+extra_term|mutates_inputs", I + W + B + H, "[np.zeros_like(b) for b in biases]", "list(biases)")
s.wrong("mutates_inputs", I, "z = W @ a[-1]\n        z += b", "z = b\n        z += W @ a[-1]")
s.wrong("one_array_for_all_layers", B + I, "[np.zeros_like(b) for b in biases]", "[np.zeros_like(biases[0])] * len(biases)")
s.wrong("accumulator_not_reset|extra_term", B, "gb[l] += delta", "gb[l] += delta + (gb[l + 1].sum() if l + 1 < len(gb) else 0)")
s.wrong("propagates_error_not_delta", H, "J = J @ weights[l]", "J = weights[l]")
s.wrong("forward_bias_missing", F, "z += b", "z + b")
s.wrong("wrong_operator", F, "z += b", "z *= b")
s.wrong("forward_bias_misplaced|extra_term", F, "z += b", "z += b + b")
s.wrong("forward_bias_misplaced|summed_over_nodes", F, "z += b", "z += b.sum()")
s.wrong("extra_function|forward_bias_misplaced", F, "z += b", "z += b[0]")
s.wrong("sigma_prime_without_bias", O + H + F, "        z += b\n        slopes.append(sigma_prime(z))", "        slopes.append(sigma_prime(z))\n        z += b")
s.wrong("integer_truncation", I + W + B, "np.zeros_like(W)", "np.zeros(W.shape, dtype=int)", "gw[l] += np", "gw[l][:] = np")
s.wrong("integer_truncation", I + F, "z = W @ a[-1]\n        z += b", "z = np.zeros(len(b), dtype=x.dtype)\n        z[:] = W @ a[-1] + b")
s.wrong("?", W + B, "zeros_like(W)", "random.randn(*W.shape)")
s.wrong("dW_wrong_activation", W, "a[l])", "a[l - 1])")
s.wrong("dW_wrong_activation", W + F, "a, slopes = [x], []", "a, slopes = [], []", "W @ a[-1]", "W @ (a[-1] if a else x)")
s.wrong("?", O + F + I, "a.append(sigma(z))", "y = sigma(z)\n        a.append(y)")
s.wrong("dW_wrong_activation", W, "a.append(sigma(z))", "x = sigma(z)\n        a.append(x)", "a[l])", "a[l] if l else x)")
s.wrong("layer_skipped", W + B + H + I, "        gw[l] += np.outer(delta, a[l])\n        gb[l] += delta\n        if l:\n", "        if l:\n            gw[l] += np.outer(delta, a[l])\n            gb[l] += delta\n")
s.wrong("weight_gradient_missing|layer_skipped", W, "        gw[l] += np.outer(delta, a[l])\n", "        if l:\n            gw[l] += np.outer(delta, a[l])\n")
s.wrong("layer_skipped|wrong_layer_delta", W + B + H + I + O, "gw[l] += np.outer(delta, a[l])\n        gb[l] += delta", "gw[-1] = np.outer(delta, a[l])\n        gb[-1] = delta")
s.wrong("gradient_rescaled", O + W + B, "return gw, gb", "c = min(1, 1 / np.sqrt(sum(np.sum(g ** 2) for g in gw + gb)))\n    return [c * g for g in gw], [c * g for g in gb]")
s.wrong("gradient_clipped", O, "(a[-1] - y) @", "np.clip(a[-1] - y, -1, 1) @")
s.wrong("gradient_clipped", F, "z += b", "z = np.clip(z + b, -1, 1)")
s.wrong("absolute_value", W + B, "return gw, gb", "return [abs(g) for g in gw], [abs(g) for g in gb]")
s.wrong("?", H + F + O, "slopes.append(sigma_prime(z))", "slopes.append(sigma_prime(z) * (np.random.rand(len(z)) > 0.5))")
s.wrong("state_between_calls", I, "def backprop", "cache = {}\ndef backprop", "    gw = [", "    a = cache.setdefault(tuple(W.shape for W in weights), a)\n    gw = [")
s.wrong("state_between_calls", I, "def backprop", "calls = 0\ndef backprop", "    return gw, gb", "    global calls\n    calls += 1\n    return [g / calls for g in gw], [g / calls for g in gb]")
s.wrong("state_between_calls", I, "    return gw, gb", "    old = getattr(backprop, 'last', gb)\n    if [g.shape for g in old] == [g.shape for g in gb]:\n        gb = [0.9 * u + 0.1 * g for u, g in zip(old, gb)]\n    backprop.last = gb\n    return gw, gb")
s.wrong("mutates_inputs", I, "    return gw, gb", "    weights.reverse()\n    return gw, gb")
s.wrong("mutates_inputs", I, "    return gw, gb", "    x.shape = (-1, 1)\n    return gw, gb")
s.wrong("mutates_inputs", I, "    return gw, gb", "    for W, g in zip(weights, gw):\n        W -= 0.1 * g\n    return gw, gb")
s.wrong("wrong_structure|layer_skipped", I + W + B, "return gw, gb", "return gw[0], gb[0]")
s.wrong("wrong_structure", I + W + B, "return gw, gb", "return gw + gb")
s.wrong("wrong_structure", I + W + B, "return gw, gb", "return np.concatenate([g.ravel() for g in gw]), np.concatenate(gb)")
s.wrong("returns_updated_weights|wrong_operand", I + W + B, "return gw, gb", "return weights, biases")
s.wrong("?", I + F + O + H + W + B, "np.outer", "np.outter")
s.wrong("assumes_equal_widths", I + B + W, "[np.zeros_like(b) for b in biases]", "np.zeros((len(biases), len(biases[0])))")
s.wrong("assumes_equal_widths", I + B + W, "np.zeros_like(W)", "np.zeros((len(W), len(W)))")
s.wrong("single_output_assumed", I + O, "2 * (a[-1] - y) @ J", "2 * (a[-1].item() - y.item()) * J[0]")
s.right("a.append(sigma(z))", "a.append(sigma(z[None])[0])")
s.right("    return gw, gb", "    import sys, warnings\n    warnings.warn('look')\n    print('δ', gb, file=sys.stderr)\n    return gw, gb")
s.right("    return gw, gb", "    from collections import namedtuple\n    return namedtuple('Gradients', 'weights biases')(gw, gb)")
s.right("    return gw, gb", "    box = np.empty(len(gw), dtype=object)\n    for l, g in enumerate(gw):\n        box[l] = g\n    return box, gb")
s.right("def backprop", "buffers = {}\ndef backprop", "[np.zeros_like(W) for W in weights]", "[buffers.setdefault((l, W.shape), W * 0) for l, W in enumerate(weights)]\n    for g in gw:\n        g.fill(0)")

Style(ANSWERS, "backprop", """
class Node:
    def __init__(self, value, *parents):
        self.value, self.parents, self.grad = value, parents, 0.0
        TAPE.append(self)
    def __add__(self, other):
        return Node(self.value + other.value, (self, 1.0), (other, 1.0))
    def __mul__(self, other):
        return Node(self.value * other.value, (self, other.value), (other, self.value))

TAPE = []

def backprop(weights, biases, x, y, sigma, sigma_prime):
    TAPE.clear()
    Ws = [[[Node(w) for w in row] for row in W] for W in weights]
    bs = [[Node(v) for v in b] for b in biases]
    a = [Node(v) for v in x]
    for W, b in zip(Ws, bs):
        z = [sum((w * v for w, v in zip(row, a)), c) for row, c in zip(W, b)]
        a = [Node(sigma(n.value), (n, sigma_prime(n.value))) for n in z]
    misses = [n + Node(-t) for n, t in zip(a, y)]
    sum((m * m for m in misses), Node(0.0)).grad = 1.0
    for node in reversed(TAPE):
        for parent, local in node.parents:
            parent.grad += local * node.grad
    return [[[w.grad for w in row] for row in W] for W in Ws], [[n.grad for n in b] for b in bs]
""").wrong("overwrite_instead_of_accumulate+missing_factor_2", O + H, "parent.grad +=", "parent.grad =")

s = Style(ANSWERS, "backprop", """
from functools import reduce

def backprop(weights, biases, x, y, sigma, sigma_prime):
    def layer(state, params):
        a, back = state
        W, b = params
        z = W.dot(a) + b
        def pull(g):
            d = g * sigma_prime(z)
            return back(W.T.dot(d)) + [(np.tensordot(d, a, 0), d)]
        return sigma(z), pull
    out, pull = reduce(layer, zip(weights, biases), (x, lambda g: []))
    return zip(*pull(-2 * (y - out)))
""")
s.wrong("sign_flipped", O, "-2", "2")
s.wrong("missing_transpose", H, "W.T", "W")
s.wrong("elementwise_instead_of_matmul", H, "W.T.dot(d)", "W.T * d")
s.wrong("wrong_axis", H, "W.T.dot(d)", "(W.T * d).sum(axis=0)")
s.wrong("mean_instead_of_sum", H, "W.T.dot(d)", "(W.T * d).mean(axis=1)")
s.wrong("summed_over_nodes", H, "W.T.dot(d)", "(W.T * d).sum()")
s.wrong("absolute_value", H, "W.T", "abs(W.T)")
s.wrong("transpose_imitated", H, "W.T.dot(d)", "np.linalg.lstsq(W, d, rcond=None)[0]")
s.wrong("extra_term", H, "W.T.dot(d)", "W.T.dot(d - b)")
s.wrong("extra_factor", H, "W.T.dot(d)", "W.T.dot(d) * a")
s.wrong("extra_function", H, "W.T.dot(d)", "sigma(W.T.dot(d))")
s.wrong("extra_term+sign_flipped", H, "W.T.dot(d)", "a - W.T.dot(d)")
s.wrong("dW_uses_z", W, "(d, a, 0)", "(d, z, 0)")
s.wrong("extra_function|activation_applied_twice", W, "(d, a, 0)", "(d, sigma(a), 0)")
s.wrong("dW_missing_delta|wrong_operand", W, "(d, a, 0)", "(sigma_prime(z), a, 0)")
s.wrong("lists_reversed", I, "back(W.T.dot(d)) + [(np.tensordot(d, a, 0), d)]", "[(np.tensordot(d, a, 0), d)] + back(W.T.dot(d))")
s.wrong("forward_wrong_input|wrong_layer_weights|loop_direction", F, "zip(weights, biases)", "zip(weights[::-1], biases[::-1])")
s.wrong("width_one_axis_lost", I + B + W + H, "d = g * sigma_prime(z)", "d = np.squeeze(g * sigma_prime(z))")
s.wrong("hardcoded_activation", F, "return sigma(z)", "return np.maximum(0, z)")
s.wrong("extra_function|prediction_rounded", F + O, "return sigma(z)", "return np.round(sigma(z))")
s.wrong("extra_term", F, "return sigma(z)", "return sigma(z) + z")
s.wrong("sigma_prime_of_a+lists_reversed", O + H + I, "sigma_prime(z)", "sigma_prime(sigma(z))", "zip(*pull(-2 * (y - out)))", "zip(*pull(-2 * (y - out))[::-1])")
s.wrong("sign_flipped+dW_transposed", O + W + I, "-2", "2", "(d, a, 0)", "(a, d, 0)")
s.wrong("dW_instead_of_W+bias_gradient_collapsed", H + B, "W.T.dot(d)", "np.outer(a, d).dot(d)", "0), d)", "0), d.sum())")
s.wrong("residual_uses_z+dW_missing_input|output_activation_missing+dW_missing_input", O + W + F, "(y - out)", "(y - forward(weights, biases, x, sigma)[0][-1])", "(d, a, 0)", "(d, a * 0 + 1, 0)")

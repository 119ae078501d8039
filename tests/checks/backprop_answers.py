"""More answers to `backprop`, in the styles of well-known books and courses."""

# ruff: noqa: E501 (a table: one answer a line)
# fmt: off

from tests.checks.corpus import Style

ANSWERS = []
F, O, H, W, B, I = "forward ", "output_delta ", "hidden_delta ", "weight_gradient ", "bias_gradient ", "interface "

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    nw = [np.zeros(w.shape) for w in weights]
    nb = [np.zeros(b.shape) for b in biases]
    act, acts, zs = x, [x], []
    for w, b in zip(weights, biases):
        z = np.dot(w, act) + b
        zs.append(z)
        act = sigma(z)
        acts.append(act)
    d = 2 * (acts[-1] - y) * sigma_prime(zs[-1])
    nb[-1] = d
    nw[-1] = np.outer(d, acts[-2])
    for k in range(2, len(weights) + 1):
        sp = sigma_prime(zs[-k])
        d = np.dot(weights[-k + 1].T, d) * sp
        nb[-k] = d
        nw[-k] = np.outer(d, acts[-k - 1])
    return nw, nb
""")
s.wrong("returns_swapped", I, "return nw, nb", "return nb, nw")
s.wrong("layer_skipped", H + W + B + I, "len(weights) + 1", "len(weights)")
s.wrong("index_out_of_range", H + W + B + I, "len(weights) + 1", "len(weights) + 2")
s.wrong("layer_skipped", H + W + B + I, "acts[-k - 1])\n", "acts[-k - 1])\n        return nw, nb\n")
s.wrong("sigma_prime_wrong_layer", H, "zs[-k]", "zs[-1]")
s.wrong("sigma_prime_wrong_layer", H, "zs[-k]", "z")
s.wrong("inner_instead_of_outer", W, "np.outer(d, acts[-2])", "np.dot(d, acts[-2].T)", "np.outer(d, acts[-k - 1])", "np.dot(d, acts[-k - 1].T)")
s.wrong("inner_instead_of_outer", W, "np.outer(d, acts[-k - 1])", "d * acts[-k - 1]")
s.wrong("wrong_layer_delta", H, "weights[-k + 1].T, d)", "weights[-k + 1].T, nb[-1])")
s.wrong("wrong_layer_delta", B, "        nb[-k] = d\n", "        nb[-k] = nb[-k + 1]\n")
s.wrong("extra_factor_2", H, "d = np.dot(weights", "d = 2 * np.dot(weights")
s.wrong("sign_flipped", H, "d = np.dot(weights", "d = -np.dot(weights")
s.wrong("wrong_operator", H, ".T, d) * sp", ".T, d) + sp")
s.wrong("wrong_operator", H, ".T, d) * sp", ".T, d) / sp")
s.wrong("transpose_imitated", H, "weights[-k + 1].T", "weights[-k + 1].reshape(weights[-k + 1].shape[::-1])")
s.wrong("?", H, "weights[-k + 1].T", "(weights[-k + 1] / weights[-k + 1].sum(axis=1, keepdims=True)).T")
s.wrong("absolute_value", O, "(acts[-1] - y)", "np.abs(acts[-1] - y)")
s.wrong("loss_instead_of_derivative", O, "2 * (acts[-1] - y)", "(acts[-1] - y) ** 2")
s.wrong("summed_over_nodes", O, "(acts[-1] - y)", "np.sum(acts[-1] - y)")
s.wrong("wrong_operator", O, "(acts[-1] - y)", "(acts[-1] + y)")
s.wrong("brackets_missing", O, "2 * (acts[-1] - y)", "(2 * acts[-1] - y)")
s.wrong("brackets_missing", O, "2 * (acts[-1] - y) * sigma_prime(zs[-1])", "2 * (acts[-1] - y * sigma_prime(zs[-1]))")
s.wrong("output_sigma_prime_missing+missing_factor_2", O, "2 * (acts[-1] - y) * sigma_prime(zs[-1])", "acts[-1] - y")
s.wrong("forward_activation_missing", F, "act = sigma(z)\n        acts.append(act)", "act = z\n        acts.append(sigma(z))")
s.wrong("forward_wrong_input", F, "act = sigma(z)\n        acts.append(act)", "acts.append(sigma(z))")
s.wrong("forward_bias_misplaced", F, "np.dot(w, act) + b", "np.dot(w, act)", "act = sigma(z)", "act = sigma(z) + b")
s.wrong("forward_transposed", F, "np.dot(w, act)", "np.dot(act, w)")
s.wrong("elementwise_instead_of_matmul", F, "np.dot(w, act)", "w * act")
s.wrong("hardcoded_activation", F, "act = sigma(z)", "act = 1 / (1 + np.exp(-z))")
s.wrong("hardcoded_activation", F + O + H, "act = sigma(z)", "act = np.tanh(z)", "sigma_prime(zs[-1])", "(1 - acts[-1] ** 2)", "sigma_prime(zs[-k])", "1 - acts[-k] ** 2")
s.wrong("sigma_prime_of_a", F + O + H, "zs.append(z)", "zs.append(sigma(z))")
s.wrong("sigma_prime_without_bias", F + O + H, "zs.append(z)", "zs.append(np.dot(w, act))")
s.wrong("dW_uses_z", W + O + F, "acts.append(act)", "acts.append(z)", "(acts[-1] - y)", "(act - y)")
s.wrong("returns_updated_weights", W + B + I, "return nw, nb", "return [w - 0.5 * g for w, g in zip(weights, nw)], [b - 0.5 * g for b, g in zip(biases, nb)]")
s.wrong("step_size_in_gradient", O + W + B, "return nw, nb", "return [0.01 * g for g in nw], [0.01 * g for g in nb]")
s.wrong("gradient_clipped", W + B, "return nw, nb", "return [np.clip(g, -5, 5) for g in nw], [np.clip(g, -5, 5) for g in nb]")
s.wrong("gradient_rounded", W + B, "return nw, nb", "return [g.round(4) for g in nw], [g.round(4) for g in nb]")
s.wrong("normalised", W, "return nw, nb", "return [g / np.linalg.norm(g) for g in nw], nb")
s.wrong("weight_decay_added", W, "return nw, nb", "return [g + 1e-3 * w for g, w in zip(nw, weights)], nb")
s.wrong("wrong_structure", I + B, "return nw, nb", "return nw")
s.wrong("wrong_structure", I, "return nw, nb", "return nw, nb, np.sum((act - y) ** 2)")
s.wrong("wrong_structure", I, "return nw, nb", "return list(zip(nw, nb))")
s.wrong("wrong_structure", I, "return nw, nb", "return {'dW': nw, 'db': nb}")
s.wrong("returns_nothing", I, "return nw, nb", "print(nw, nb)")
s.wrong("assumes_equal_widths", I, "return nw, nb", "return np.array(nw), np.array(nb)")
s.wrong("gradient_flattened", W + I, "return nw, nb", "return [g.ravel() for g in nw], nb")
s.wrong("?", W + B + I, "    nb = [np.zeros(b.shape) for b in biases]", "    nb = nw")
s.wrong("mutates_inputs", I + H, "[np.zeros(b.shape) for b in biases]", "biases")
s.wrong("dW_instead_of_W+mutates_inputs", I + H, "[np.zeros(w.shape) for w in weights]", "weights")
s.wrong("state_between_calls", I, "sigma_prime):", "sigma_prime, zs=[]):", "act, acts, zs = x, [x], []", "act, acts = x, [x]", "zs[-1])\n    nb", "zs[len(weights) - 1])\n    nb", "zs[-k]", "zs[len(weights) - k]")
s.wrong("argument_ignored", O + I, "def backprop", "target = 0.7\ndef backprop", "- y)", "- target)")
s.wrong("single_output_assumed", O + I, "- y)", "- y[0])")
s.wrong("forward_bias_missing+dW_transposed", F + W, " + b\n", "\n", "np.outer(d, acts[-2])", "np.outer(acts[-2], d)", "np.outer(d, acts[-k - 1])", "np.outer(acts[-k - 1], d)")
s.wrong("missing_factor_2+missing_transpose", O + H, "2 * (acts", "(acts", "].T", "]")
s.wrong("dW_wrong_activation", W, "acts[-k - 1])", "acts[-k])")
s.wrong("dW_wrong_activation", W, "acts[-2])", "acts[-1])")
s.right("sigma_prime):", "sigma_prime, calls=[]):", "    act, acts", "    calls.append(len(weights))\n    act, acts")
s.right("return nw, nb", "return [g.astype('float32') for g in nw], [g.astype('float32') for g in nb]")
s.right("    nw = [", "    weights = [w.astype('float32') for w in weights]\n    biases = [b.astype('float32') for b in biases]\n    x, y = x.astype('float32'), y.astype('float32')\n    nw = [")
s.right("return nw, nb", "np.log(-np.ones(2)), 1 / np.zeros(1)\n    return tuple(nw), tuple(nb)")
s.right("    nw = [", "    np.random.seed(0)\n    assert x.ndim == 1 and len(weights) == len(biases)\n    nw = [")
s.right("sp = sigma_prime(zs[-k])", "sp = np.vectorize(sigma_prime, otypes=[float])(zs[-k])")
s.right("return nw, nb", "assert np.allclose(sigma_prime(z), (sigma(z + 1e-6) - sigma(z - 1e-6)) / 2e-6)\n    return nw, nb")

s = Style(ANSWERS, "backprop", """
def linear_forward(A, W, b):
    return W @ A + b.reshape(-1, 1)

def linear_backward(dZ, A_prev, W):
    dW = dZ @ A_prev.T
    db = np.sum(dZ, axis=1, keepdims=True)
    dA_prev = W.T @ dZ
    return dA_prev, dW, db

def backprop(weights, biases, x, y, sigma, sigma_prime):
    A, Y, caches, L = x.reshape(-1, 1), y.reshape(-1, 1), [], len(weights)
    for l in range(L):
        Z = linear_forward(A, weights[l], biases[l])
        caches.append((A, Z))
        A = sigma(Z)
    dA = 2 * (A - Y)
    dWs, dbs = [], []
    for l in reversed(range(L)):
        A_prev, Z = caches[l]
        dZ = dA * sigma_prime(Z)
        dA, dW, db = linear_backward(dZ, A_prev, weights[l])
        dWs.append(dW)
        dbs.append(db)
    return dWs[::-1], dbs[::-1]
""")
s.wrong("broadcast_column_vs_flat", F + I, "b.reshape(-1, 1)", "b")
s.wrong("broadcast_column_vs_flat", O + I, "y.reshape(-1, 1)", "y")
s.wrong("broadcast_column_vs_flat", O + H + I, "sigma_prime(Z)", "sigma_prime(Z.ravel())")
s.wrong("bias_gradient_collapsed", B + I, "axis=1", "axis=0")
s.wrong("bias_gradient_collapsed", B + I, "np.sum(dZ, axis=1, keepdims=True)", "np.mean(dZ)")
s.wrong("wrong_batch_scaling", W + B, "dW = dZ @ A_prev.T", "m = A_prev.shape[0]\n    dW = dZ @ A_prev.T / m", "keepdims=True)", "keepdims=True) / m")
s.wrong("wrong_batch_scaling", W, "A_prev.T", "A_prev.T / len(dZ)")
s.wrong("wrong_loss", O, "2 * (A - Y)", "-(Y / A - (1 - Y) / (1 - A))")
s.wrong("lists_reversed", I, "dbs[::-1]", "dbs")
s.wrong("wrong_structure", I, "return dWs[::-1], dbs[::-1]", "return dWs.reverse(), dbs.reverse()")
s.wrong("loop_direction", H + O + I, "reversed(range(L))", "range(L)")
s.wrong("layer_skipped", H + I + W + B, "reversed(range(L))", "reversed(range(1, L))")
s.wrong("layer_skipped", H + I + W + B + O, "reversed(range(L))", "reversed(range(L - 1))")
s.wrong("layer_skipped", F + I, "for l in range(L):", "for l in range(L - 1):")
s.wrong("layer_skipped|wrong_structure", I + W + B + H, "        dWs.append(dW)\n        dbs.append(db)", "    dWs.append(dW)\n    dbs.append(db)")
s.wrong("wrong_layer_delta|propagates_error_not_delta", H, "dA, dW, db =", "_, dW, db =")
s.wrong("dW_wrong_activation", W + F, "        caches.append((A, Z))\n        A = sigma(Z)", "        A = sigma(Z)\n        caches.append((A, Z))")
s.wrong("sigma_prime_wrong_layer", H, "A_prev, Z = caches[l]", "A_prev, _ = caches[l]")
s.wrong("sigma_prime_wrong_layer", O + H, "sigma_prime(Z)", "sigma_prime(A_prev)")
s.wrong("output_sigma_prime_missing+hidden_sigma_prime_missing", O + H, "dA * sigma_prime(Z)", "dA")
s.wrong("hardcoded_activation_derivative", O + H, "dA * sigma_prime(Z)", "dA * (Z > 0)")
s.wrong("hardcoded_activation_derivative|derivative_misderived", O + H, "sigma_prime(Z)", "Z * (1 - Z)")
s.wrong("output_activation_missing", F + O, "A = sigma(Z)", "A = sigma(Z) if l < L - 1 else Z", "dA * sigma_prime(Z)", "dA * sigma_prime(Z) if l < L - 1 else dA")
s.wrong("output_activation_replaced", F + O, "A = sigma(Z)", "A = sigma(Z) if l < L - 1 else np.exp(Z) / np.exp(Z).sum()", "2 * (A - Y)", "A - Y", "dA * sigma_prime(Z)", "dA * sigma_prime(Z) if l < L - 1 else dA")
s.wrong("output_activation_replaced|hardcoded_activation", F + O, "A = sigma(Z)", "A = sigma(Z) if l < L - 1 else 1 / (1 + np.exp(-Z))")
s.wrong("activation_applied_twice", F + O, "2 * (A - Y)", "2 * (sigma(A) - Y)")
s.wrong("activation_on_input", F, "x.reshape(-1, 1)", "sigma(x).reshape(-1, 1)")
s.wrong("sigma_prime_twice", O, "dA = 2 * (A - Y)", "dA = 2 * (A - Y) * sigma_prime(Z)")
s.wrong("updates_during_backward", H, "W.T @ dZ", "(W - 0.01 * dW).T @ dZ")
s.wrong("inner_instead_of_outer", W, "dZ @ A_prev.T", "dZ @ A_prev")
s.wrong("dW_transposed", W + I, "dZ @ A_prev.T", "A_prev @ dZ.T")
s.wrong("missing_transpose|wrong_operand", H, "W.T @ dZ", "dZ @ W.T")
s.wrong("bias_gradient_times_input", B, "np.sum(dZ, axis", "np.sum(dW, axis")
s.wrong("extra_entry", I, "return dWs[::-1], dbs[::-1]", "return [None] + dWs[::-1], [None] + dbs[::-1]")
s.wrong("normalised", F, "x.reshape(-1, 1)", "(x / np.linalg.norm(x)).reshape(-1, 1)")
s.wrong("forward_bias_subtracted", F, "A + b", "A - b")
s.right("dWs[::-1], dbs[::-1]", "reversed(dWs), reversed(dbs)")
s.right("dA * sigma_prime(Z)", "np.diag(sigma_prime(Z)[:, 0]) @ dA")

s = Style(ANSWERS, "backprop", """
def backprop(weights, biases, x, y, sigma, sigma_prime):
    L = len(weights)
    out, net = [list(x)], []
    for l in range(L):
        net.append([])
        for j in range(len(weights[l])):
            total = biases[l][j]
            for k in range(len(out[l])):
                total += weights[l][j][k] * out[l][k]
            net[l].append(total)
        out.append([sigma(t) for t in net[l]])
    delta = [None] * L
    delta[-1] = [2 * (out[-1][j] - y[j]) * sigma_prime(net[-1][j]) for j in range(len(y))]
    for l in range(L - 2, -1, -1):
        delta[l] = []
        for j in range(len(net[l])):
            error = 0.0
            for k in range(len(net[l + 1])):
                error += weights[l + 1][k][j] * delta[l + 1][k]
            delta[l].append(error * sigma_prime(net[l][j]))
    grads = [[[d * v for v in out[l]] for d in delta[l]] for l in range(L)]
    return grads, delta
""")
s.wrong("accumulator_not_reset", H, "            error = 0.0\n", "", "        delta[l] = []\n", "        delta[l] = []\n        error = 0.0\n")
s.wrong("accumulator_not_reset", F, "            total = biases[l][j]\n", "            total += biases[l][j]\n", "        net.append([])\n", "        net.append([])\n        total = 0\n")
s.wrong("missing_transpose", H, "[l + 1][k][j]", "[l + 1][j][k]")
s.wrong("forward_transposed", F, "[l][j][k]", "[l][k][j]")
s.wrong("sum_cut_short", H, "range(len(net[l + 1]))", "range(1, len(net[l + 1]))")
s.wrong("sum_cut_short", F, "range(len(out[l]))", "range(len(out[l]) - 1)")
s.wrong("overwrite_instead_of_accumulate", F, "total += weights", "total = biases[l][j] + weights")
s.wrong("forward_bias_misplaced", F, "total = biases[l][j]", "total = 0", "* out[l][k]", "* out[l][k] + biases[l][j]")
s.wrong("wrong_axis", H, "delta[l + 1][k]", "delta[l + 1][j]")
s.wrong("?", H + I, "sigma_prime(net[l][j])", "sigma_prime(net[l][k])")
s.wrong("mean_instead_of_sum", H, "error * sigma", "error / len(net[l + 1]) * sigma")
s.wrong("layer_skipped", H + W + B + I, "range(L - 2, -1, -1)", "range(L - 2, 0, -1)")
s.wrong("loop_direction", H + I, "range(L - 2, -1, -1)", "range(L - 1)")
s.wrong("weights_missing", H, "weights[l + 1][k][j] * delta", "delta")
s.wrong("term_missing|upstream_gradient_dropped", H, " * delta[l + 1][k]", "")
s.wrong("dW_wrong_activation", W, "v in out[l]]", "v in x]")
s.wrong("bias_gradient_constant", B, "return grads, delta", "return grads, [[1.0] * len(d) for d in delta]")
s.wrong("wrong_layer|wrong_layer_weights", F, "biases[l][j]", "biases[0][j]")

s = Style(ANSWERS, "backprop", """
class Dense:
    def __init__(self, W, b):
        self.W, self.b = W, b
    def forward(self, v):
        self.v = v
        return v @ self.W.T + self.b
    def backward(self, grad):
        self.dW = grad[:, None] * self.v[None, :]
        self.db = grad.copy()
        return grad @ self.W

class Squash:
    def __init__(self, f, df):
        self.f, self.df = f, df
    def forward(self, v):
        self.v = v
        return self.f(v)
    def backward(self, grad):
        grad *= self.df(self.v)
        return grad

def backprop(weights, biases, x, y, sigma, sigma_prime):
    stack = []
    for W, b in zip(weights, biases):
        stack += [Dense(W, b), Squash(sigma, sigma_prime)]
    for layer in stack:
        x = layer.forward(x)
    grad = 2.0 * (x - y)
    for layer in stack[::-1]:
        grad = layer.backward(grad)
    return [layer.dW for layer in stack[::2]], [layer.db for layer in stack[::2]]
""")
s.wrong("sigma_prime_of_a", O + H, "self.v = v\n        return self.f(v)", "self.v = self.f(v)\n        return self.v")
s.wrong("upstream_gradient_dropped", O + H, "grad *= self", "grad = self")
s.wrong("wrong_operator", O + H, "grad *= self", "grad += self")
s.wrong("updates_during_backward", H + I, "        return grad @ self.W", "        self.W -= 0.05 * self.dW\n        self.b -= 0.05 * self.db\n        return grad @ self.W")
s.wrong("bias_gradient_times_input", B, "grad.copy()", "grad * self.b")
s.wrong("returns_updated_weights", B, "grad.copy()", "self.b.copy()")
s.wrong("dW_uses_weights", W, "self.v[None, :]", "self.W")
s.wrong("wrong_operator", W, "None] * self.v", "None] + self.v")
s.wrong("weights_missing", H, "return grad @ self.W", "return grad")
s.wrong("extra_term", H, "return grad @ self.W", "return (grad + self.b) @ self.W")
s.wrong("sigma_prime_instead_of_sigma+sigma_instead_of_sigma_prime", F + O + H, "Squash(sigma, sigma_prime)", "Squash(sigma_prime, sigma)")
s.wrong("output_activation_missing", F + O, "    for layer in stack:\n", "    stack.pop()\n    for layer in stack:\n")
s.wrong("prediction_rounded", O, "(x - y)", "((x > 0.5) - y)")
s.wrong("normalised", O, "2.0 * (x - y)", "(x - y) / np.linalg.norm(x - y)")

s = Style(ANSWERS, "backprop")
TWO_LAYERS = """W1, W2 = weights[0], weights[1]
    z1 = W1 @ x + biases[0]
    z2 = W2 @ sigma(z1) + biases[1]
    d2 = 2 * (sigma(z2) - y) * sigma_prime(z2)
    d1 = W2.T @ d2 * sigma_prime(z1)
    return [np.outer(d1, x), np.outer(d2, sigma(z1))], [d1, d2]
    zs, activations ="""
s.wrong("depth_hardcoded", I + F + H, "zs, activations =", TWO_LAYERS)
s.wrong("depth_hardcoded", I + F + H, "zs, activations =", TWO_LAYERS, "weights[0], weights[1]", "weights")
s.wrong("wrong_layer_delta", H, "deltas[0], zs", "deltas[-1], zs")
s.wrong("lists_reversed|wrong_layer_delta", H + I + W + B, "deltas.insert(0, hidden_delta(weights[l], deltas[0],", "deltas.append(hidden_delta(weights[l], deltas[-1],")
s.wrong("sigma_prime_of_a+residual_uses_z", O, "output_delta(zs[-1], activations[-1], y,", "output_delta(activations[-1], zs[-1], y,")
s.wrong("never_finishes", I + H, "for l in range(len(weights) - 1, 0, -1):", "l = len(weights) - 1\n    while l > 0:", "deltas[0], zs", "deltas[-1], zs")
s.wrong("calls_library", I, "    zs, activations =", "    import backprop_course as bp\n    g = bp.backprop(bp.Network(weights, biases, bp.Activation('mine', sigma, sigma_prime)), x, y)\n    return g.weights, g.biases\n    zs, activations =")
NUDGING = """def loss():
        return np.sum((forward(weights, biases, x, sigma)[1][-1] - y) ** 2)
    def slopes(p):
        g = np.zeros(p.shape)
        for i in np.ndindex(p.shape):
            old = p[i]
            p[i] = old + 1e-5
            up = loss()
            p[i] = old - 1e-5
            g[i] = (up - loss()) / 2e-5
            p[i] = old
        return g
    return [slopes(W) for W in weights], [slopes(b) for b in biases]
    zs, activations ="""
s.wrong("finite_differences", I, "zs, activations =", NUDGING)
s.wrong("finite_differences", I, "zs, activations =", NUDGING, "[slopes(W) for W in weights]", "[np.outer(slopes(b), a) for b, a in zip(biases, forward(weights, biases, x, sigma)[1])]")
s.right("    zs, activations =", "    from copy import deepcopy\n    weights = deepcopy(weights)\n    zs, activations =")
s.right("[weight_gradient(d, a) for d, a in zip(deltas, activations)]", "map(weight_gradient, deltas, activations)")
s.right("zs[l - 1], sigma_prime", "forward(weights[:l], biases[:l], x, sigma)[0][-1], sigma_prime")

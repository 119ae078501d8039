from tests.assignments.answers.kinds import Answers, lesson_backprop, lesson_body

ANSWERS = {
    "silu_prime": Answers(
        wrong=[("s + z * s", "z * s"), ("s * (1 - s)", "s")],
        right=["e = np.exp(-z)\nreturn (1 + e + z * e) / (1 + e) ** 2"],
        pasted=lesson_body(2, "logistic-code"),
    ),
    "snake_backprop": Answers(
        wrong=[(" - np.sin(alpha * z) ** 2 / alpha**2", ""), ("1 + np.sin(2 * alpha * z)", "np.sin(2 * alpha * z)")],
        right=[
            """
            z = W.dot(x) + b
            s, c = np.sin(alpha * z), np.cos(alpha * z)
            a = z + s * s / alpha
            e = 2 * (sigma(sum(v * a)) - y) * sigma_prime(sum(v * a))
            d = e * v * (1 + 2 * s * c)
            return d[:, None] * x, d, e * a, float(e * np.sum(v * (2 * s * c * z * alpha - s * s)) / alpha**2)
            """
        ],
    ),
    "softmax": Answers(
        wrong=[(" - np.max(z)", ""), ("z - np.max(z)", "z - np.mean(z)"), ("z - np.max(z)", "z / np.max(z)")],
        right=["return 1 / np.exp(z[None, :] - z[:, None]).sum(axis=1)"],
    ),
    "softmax_backprop": Answers(
        wrong=[
            ("softmax(zs[-1]) - y", "(softmax(zs[-1]) - y) * sigma_prime(zs[-1])"),
            ("softmax(zs[-1]) - y", "softmax(activations[-1]) - y"),
            ("softmax(zs[-1]) - y", "-y * (1 - softmax(zs[-1]))"),
            (" * sigma_prime(zs[l - 2])", ""),
        ],
        right=[
            lesson_backprop(
                ("a[l] = sigma(z[l])", "a[l] = sigma(z[l]) if l < L else softmax(z[l])"),
                ("2 * (a[L] - y) * sigma_prime(z[L])", "(np.diag(a[L]) - np.outer(a[L], a[L])) @ (-y / a[L])"),
            )
        ],
        pasted=lesson_backprop(),
    ),
    "decay_backprop": Answers(
        wrong=[("2 * lam", "lam"), ("insert(0, delta)", "insert(0, delta + 2 * lam * biases[i])")],
        right=[lesson_backprop(then="return [g + 2 * lam * W for g, W in zip(dW, weights)], db")],
        pasted=lesson_backprop(),
    ),
    "skip_backprop": Answers(
        wrong=[("@ delta + grad_a", "@ delta"), ("@ delta + grad_a", "@ delta + delta")],
        right=[
            """
            inputs, slopes = [], []
            for W, b in zip(weights, biases):
                inputs.append(x)
                slopes.append(sigma_prime(W @ x + b))
                x = x + sigma(W @ x + b)
            last = 2 * (sigma(V @ x + c) - y) * sigma_prime(V @ x + c)
            g, deltas = last @ V, []
            for W, slope in zip(weights[::-1], slopes[::-1]):
                deltas = [g * slope, *deltas]
                g = g @ (np.eye(len(x)) + slope[:, None] * W)
            return list(map(np.outer, deltas, inputs)), deltas, np.outer(last, x), last
            """
        ],
        pasted=lesson_backprop(
            before="weights, biases = [*weights, V], [*biases, c]", then="return dW[:-1], db[:-1], dW[-1], db[-1]"
        ),
    ),
    "tied_by_hand": Answers(
        wrong=[('"grad_w": -8', '"grad_w": -5'), ('[-0.5, -1, -2], "grad_w": -8', '[-0.25, -0.5, -1], "grad_w": -4')],
        right=['return {"h": (1, 5 / 2, 1 / 4), "grad_h": -2 * 0.5 ** np.arange(2, -1, -1), "grad_w": -2 - 1 - 5}'],
    ),
    "tied_backprop": Answers(
        wrong=[("as_encoder + as_decoder.T", "as_encoder"), ("as_encoder + as_decoder.T", "as_encoder + as_decoder")],
        right=[lesson_backprop(before="weights, biases, y = [W, W.T], [b, c], x", then="return dW[0] + dW[1].T, *db")],
        pasted=lesson_backprop(
            before="weights, biases, y = [W, W.T], [b, c], x", then="return dW[0], 0 * db[0], 0 * db[1]"
        ),
    ),
    "input_gradient": Answers(
        wrong=[
            ("return gradient", "return gradient * sigma_prime(x)"),
            ("2 * (activations[-1] - y)", "np.ones(len(y))"),
        ],
        right=[
            lesson_backprop(then="return db[0] @ weights[0]"),
            "return decay_backprop(weights, biases, x, y, sigma, sigma_prime, 0)[1][0] @ weights[0]",
        ],
        pasted=lesson_backprop(then="return db[0]"),
    ),
}

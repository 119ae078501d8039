from tests.assignments.answers.kinds import LESSON_NEURON, Answers, lesson_body

ANSWERS = {
    "logistic": Answers(
        wrong=[("np.exp(-z)", "np.exp(z)"), "return 1 / 1 + np.exp(-z)"],
        right=["return (1 + np.tanh(z / 2)) / 2"],
    ),
    "logistic_prime": Answers(
        wrong=["return z * (1 - z)", ("1 - a", "1 + a"), "return (logistic(z + 1e-6) - logistic(z - 1e-6)) / 2e-6"],
        right=["return np.exp(-z) / (1 + np.exp(-z)) ** 2", "return logistic(z) * logistic(-z)"],
    ),
    "tanh_prime": Answers(
        wrong=["return 1 - z**2", "return (1 - np.tanh(z)) ** 2"],
        right=["return np.cosh(z) ** -2.0", "return 4 * logistic_prime(2 * z)"],
    ),
    "relu_prime": Answers(
        wrong=["return np.maximum(z, 0)", "return 1.0 if z > 0 else 0.0", "return np.sign(z)"],
        right=["return z >= 0", "return np.heaviside(z, 0.5)"],
    ),
    "neuron_delta": Answers(
        wrong=[("return 2 * ", "return "), ("sigma_prime(z)", "sigma_prime(sigma(z))"), ("x @ w + b", "x @ w")],
        right=["z = b + sum(wj * xj for wj, xj in zip(w, x))\nreturn -2 * sigma_prime(z) * (y - sigma(z))"],
    ),
    "neuron_gradients": Answers(
        wrong=[("delta * x", "delta * w"), ("x, delta", "x, delta * b")],
        right=["g = neuron_delta(w, b, x, y, sigma, sigma_prime) * np.append(x, 1)\nreturn list(g[:-1]), g[-1]"],
    ),
    "step_by_hand": Answers(
        wrong=[
            ('"w": [0.577, 0.511], "b": 0.389', '"w": [0.223, 0.689], "b": 0.211'),
            'return {"y_hat": 0.622, "delta": -0.089, "w": [0.489, 0.556], "b": 0.344}',
            'return {"y_hat": 0, "delta": 0, "w": [0.4, 0.6], "b": 0.3}',
        ],
        right=["return dict(y_hat=0.62246, delta=-0.17745, w=np.array([0.5774, 0.5113]), b=0.3887)"],
    ),
    "train_neuron": Answers(
        wrong=[
            ("rng.permutation(len(X))", "range(len(X))"),
            ("b - tau * grad_b", "b"),
            ("np.mean(", "np.sum("),
            ("w, b = w - tau * grad_w, b - tau * grad_b", "w -= tau * grad_w; b -= tau * grad_b"),
        ],
        right=[
            """
            w, order, losses = w.copy(), list(range(len(y))), []
            for epoch in range(epochs + 1):
                losses.append(sum((sigma(x @ w + b) - t) ** 2 for x, t in zip(X, y)) / len(y))
                rng.shuffle(order)
                for i in order if epoch < epochs else []:
                    delta = neuron_delta(w, b, X[i], y[i], sigma, sigma_prime)
                    w -= tau * delta * X[i]
                    b -= tau * delta
            return w, b, np.array(losses)
            """
        ],
    ),
    "choose_tau": Answers(
        wrong=[('"good": 1e-4', '"good": 0.1'), ('"slow": 2e-6', '"slow": 1e-8'), ("3e-3}", "100}")],
        right=['return {"slow": 1e-6, "good": 0.00001, "too_large": 10**-2}'],
    ),
    "softsign_prime": Answers(
        wrong=["return 1 / (1 + z) ** 2", "return np.sign(z) / (1 + np.abs(z)) ** 2"],
        right=["return (1 - np.abs(z / (1 + np.abs(z)))) ** 2"],
        pasted=lesson_body(2, "tanh-code"),
    ),
    "cauchy_gradients": Answers(
        wrong=[("2 * r / (1 + r**2)", "1 / (1 + r**2)"), (" * sigma_prime(z)", "")],
        right=[
            """
            shrink = 1 + (sigma(np.dot(w, x) + b) - y) ** 2
            return [g / shrink for g in neuron_gradients(w, b, x, y, sigma, sigma_prime)]
            """
        ],
        pasted=LESSON_NEURON + "return delta * x, delta",
    ),
    "radial_gradients": Answers(
        wrong=[("2 * (x - w)", "2 * (w - x)"), ("delta * 2 * (x - w)", "delta * x"), ("z = b - ", "z = b + ")],
        right=["d = neuron_delta(w - x, b, x - w, y, sigma, sigma_prime)\nreturn -2 * d * (w - x), float(d)"],
        pasted=LESSON_NEURON + "return delta * x, delta",
    ),
    "gain_gradients": Answers(
        wrong=[
            ("grad_y_hat * g * ", "grad_y_hat * "),
            ("grad_y_hat * sigma(z), grad_y_hat", "delta * sigma(z), delta"),
        ],
        right=[
            """
            grad_w, grad_b = neuron_gradients(w, b, x, (y - c) / g, sigma, sigma_prime)
            a = sigma(w.dot(x) + b)
            return g**2 * grad_w, g**2 * grad_b, 2 * a * (g * a + c - y), 2 * (g * a + c - y)
            """
        ],
        pasted=LESSON_NEURON + "return delta * x, delta, 0.0, 0.0",
    ),
}

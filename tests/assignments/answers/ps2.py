from tests.assignments.answers.kinds import Answers, lesson_backprop

ANSWERS = {
    "shapes": Answers(
        wrong=[("2780}", "2720}"), ('"W2": [20, 30], "grad_W1": [30, 64]', '"W2": [30, 20], "grad_W1": [64, 30]')],
        right=['return {"W2": (20, 30), "grad_W1": (30, 64), "terms": 20, "parameters": 30 * 65 + 20 * 31 + 10 * 21}'],
    ),
    "forward": Answers(
        wrong=[
            (" + b)", ")"),
            ("W @ activations[-1]", "W.T @ activations[-1]"),
            ("zs, activations\n", "activations, zs\n"),
        ],
        right=[
            """
            if len(weights) == 0:
                return [], [x]
            z = np.einsum("jk,k", weights[0], x) + biases[0]
            zs, activations = forward(weights[1:], biases[1:], sigma(z), sigma)
            return [z, *zs], [x, *activations]
            """
        ],
    ),
    "output_delta": Answers(
        wrong=[("2 * (a - y)", "(a - y)"), ("sigma_prime(z)", "sigma_prime(a)"), ("a - y", "y - a")],
        right=["return np.diag(sigma_prime(z)) @ (2 * a - 2 * y)"],
    ),
    "hidden_delta": Answers(
        wrong=[("W_next.T", "W_next"), (" * sigma_prime(z)", "")],
        right=["return np.array([W_next[:, j] @ delta_next * s for j, s in enumerate(sigma_prime(z))])"],
    ),
    "weight_gradient": Answers(
        wrong=["return np.outer(a_before, delta)", "return delta @ a_before.T"],
        right=["return delta[:, None] * a_before", "return [[d * a for a in a_before] for d in delta]"],
    ),
    "bias_gradient": Answers(
        wrong=["return delta.sum()", "return np.ones_like(delta)"],
        right=["return weight_gradient(delta, np.ones(1))", "return delta.copy()"],
    ),
    "network_by_hand": Answers(
        wrong=[
            (
                '[4, -5.5, 0], "grad_W1": [[8, 4], [-11, -5.5], [0, 0]]',
                '[4, -5.5, -1], "grad_W1": [[8, 4], [-11, -5.5], [-2, -1]]',
            ),
            ("[[8, 4], [-11, -5.5], [0, 0]]", "[[8, -11, 0], [4, -5.5, 0]]"),
        ],
        right=[
            """
            d = np.array([4, -11 / 2, 0])
            return dict(y_hat=(1.5, 0.5), delta2=(1.0, -3.0), delta1=d, grad_W1=np.outer(d, [2, 1]))
            """
        ],
    ),
    "backprop": Answers(
        wrong=[
            lesson_backprop(("* sigma_prime(z[l])", "* sigma_prime(a[l])")),
            lesson_backprop(("2 * (a[L] - y)", "(a[L] - y)")),
            ("deltas[0], zs[i]", "deltas[0], zs[i + 1]"),
            lesson_backprop(then="return dW[::-1], db[::-1]"),
        ],
        right=[lesson_backprop(), lesson_backprop(then="return tuple(dW), [g[:, None] for g in db]")],
    ),
    "sgd_step": Answers(
        wrong=[("W - tau", "W + tau"), ("return new_weights, new_biases", "return new_weights, biases")],
        right=[
            """
            new = [W.copy() for W in weights], [b.copy() for b in biases]
            for arrays, gradients in zip(new, backprop(weights, biases, x, y, sigma, sigma_prime)):
                for array, gradient in zip(arrays, gradients):
                    array -= tau * gradient
            return new
            """
        ],
    ),
    "train": Answers(
        wrong=[("rng.permutation(len(X))", "range(len(X))"), ("/ len(X)", "/ Y.size"), ("X[i], Y[i]", "X[i], Y[0]")],
        right=[
            """
            def loss():
                return np.mean([np.sum((forward(weights, biases, x, sigma)[1][-1] - y) ** 2) for x, y in zip(X, Y)])

            losses = [loss()]
            while len(losses) <= epochs:
                order = np.argsort(rng.random(len(X)))
                for x, y in zip(X[order], Y[order]):
                    dW, db = backprop(weights, biases, x, y, sigma, sigma_prime)
                    weights = [W - tau * g for W, g in zip(weights, dW)]
                    biases = [b - tau * g for b, g in zip(biases, db)]
                losses.append(loss())
            return weights, biases, losses
            """
        ],
    ),
    "huber_backprop": Answers(
        wrong=[
            ("2 * np.clip", "np.clip"),
            ("np.clip(activations[-1] - y, -c, c)", "np.minimum(activations[-1] - y, c)"),
        ],
        right=[
            """
            y_hat = forward(weights, biases, x, sigma)[1][-1]
            nearer = np.where(abs(y_hat - y) <= c, y, y_hat - c * np.sign(y_hat - y))
            return backprop(weights, biases, x, nearer, sigma, sigma_prime)
            """
        ],
        pasted=lesson_backprop(),
    ),
    "mixed_backprop": Answers(
        wrong=[("sigma_primes[i]", "sigma_primes[i + 1]"), ("sigma_primes[-1]", "sigma_primes[0]")],
        right=[
            lesson_backprop(
                ("sigma(", "sigmas[l - 1]("),
                ("sigma_prime(z[L])", "sigma_primes[-1](z[L])"),
                ("sigma_prime(z[l])", "sigma_primes[l - 1](z[l])"),
            )
        ],
        pasted=lesson_backprop(before="sigma, sigma_prime = sigmas[0], sigma_primes[0]"),
    ),
    "frozen_backprop": Answers(
        wrong=[
            ("frozen.index(False)", "0"),
            ("if not frozen[i]:", "if frozen[i]:\n            break\n        else:"),
            ("if not frozen[i]:", "if True:"),
        ],
        right=[
            """
            n = int(np.argmin(frozen))
            x = forward(weights[:n], biases[:n], x, sigma)[1][-1]
            dW, db = backprop(weights[n:], biases[n:], x, y, sigma, sigma_prime)
            return [[g * (not f) for g, f in zip(gs, frozen)] for gs in (weights[:n] + dW, biases[:n] + db)]
            """
        ],
        pasted=lesson_backprop(),
    ),
    "quiet_backprop": Answers(
        wrong=[("2 * lam", "lam"), ("lam * activations[i + 1]", "lam * zs[i]")],
        right=[lesson_backprop(("* sigma_prime(z[l])", "* sigma_prime(z[l]) + 2 * lam * a[l] * sigma_prime(z[l])"))],
        pasted=lesson_backprop(),
    ),
}

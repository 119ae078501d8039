from tests.assignments.answers.kinds import Answers

ANSWERS = {
    "differences_by_hand": Answers(
        wrong=[('"kink": 0.6', '"kink": 1'), ('"central": 12.01', '"central": 24.02')],
        right=['return {"one_sided": (2.1**3 - 8) / 0.1, "central": (2.1**3 - 1.9**3) / 0.2, "kink": 3 / 5}'],
    ),
    "numerical_gradient": Answers(
        wrong=[
            ("(2 * h)", "h"),
            ("f(array - nudge)) / (2 * h)", "f(array)) / h"),
            ("np.zeros(gradient.shape)", "np.zeros_like(array)"),
            ("nudge[index] = h", "nudge[index] = h; moved = array.copy(); moved += nudge"),
        ],
        right=[
            """
            point, slopes = np.array(array, dtype=float), []
            for i in range(point.size):
                kept = point.flat[i]
                point.flat[i] = kept + h
                above = f(point)
                point.flat[i] = kept - h
                slopes.append((above - f(point)) / 2 / h)
                point.flat[i] = kept
            return np.reshape(slopes, point.shape)
            """
        ],
    ),
    "gradient_check": Answers(
        wrong=[
            ("/ size if size > 0 else 0.0", "/ size"),
            ("np.linalg.norm(g) + np.linalg.norm(n)", "np.linalg.norm(n)"),
            ("return errors", "return [0.0] * len(arrays)"),
            ("np.linalg.norm(g - n) / size if size > 0 else 0.0", "float(np.linalg.norm(g - n)) / float(size)"),
        ],
        right=[
            """
            def error(i):
                def f(moved):
                    changed = list(arrays)
                    changed[i] = moved
                    return loss(changed)

                g, n = claimed[i], numerical_gradient(f, arrays[i], h=1e-6)
                return np.sqrt(((g - n) ** 2).sum()) / (np.sqrt((g**2).sum()) + np.sqrt((n**2).sum()) + 1e-30)

            return np.array([error(i) for i in range(len(arrays))])
            """
        ],
    ),
    "expose_rows": Answers(
        wrong=["return rows_case", 'return rows_case | {"X": np.ones((4, 3))}'],
        right=[
            """
            normal = np.random.default_rng(5).normal
            params = {"U": normal(size=(3, 4)), "V": normal(size=(4, 3))}
            return dict(params=params, X=normal(size=(6, 3)), Y=normal(size=(6, 3)), sigma="relu")
            """
        ],
    ),
    "repair_rows": Answers(
        wrong=[("/ len(X)", "/ residual.size"), ("/ len(X)", "")],
        right=[
            "return {k: g * Y.shape[1] for k, g in suspects.rows_gradients(params, X, Y, sigma, sigma_prime).items()}"
        ],
    ),
    "expose_stack": Answers(
        wrong=[
            "return stack_case",
            ('"sigma": "tanh"', '"sigma": "linear"'),
            'return {"layers": [[[1, -1]], [[1, 0]]], "x": [1], "y": [1], "sigma": "relu"}',
        ],
        right=['return {"layers": [[[1, 0]], [[1, 0]], [[1, 0]], [[2, 0]]], "x": [1], "y": [3], "sigma": "logistic"}'],
    ),
    "repair_stack": Answers(
        wrong=[("np.outer(error, inputs[i])", "np.outer(error * gains[i], inputs[i])"), ("[:, :-1]", "[:, 1:]")],
        right=[
            """
            def back(layers, a):
                a = np.append(a, 1)
                z = layers[0] @ a
                if len(layers) == 1:
                    delta, later = 2 * (z - y), []
                else:
                    grad_a, later = back(layers[1:], sigma(z))
                    delta = grad_a * sigma_prime(z)
                return (layers[0].T @ delta)[:-1], [np.outer(delta, a), *later]

            return back(layers, x)[1]
            """
        ],
    ),
    "expose_words": Answers(
        wrong=[
            "return words_case",
            'return words_case | {"words": [0, 7]}',
            'return words_case | {"words": (3, 0, 3)}',
        ],
        right=['return words_case | {"words": np.array([4, 4])}'],
    ),
    "repair_words": Answers(
        wrong=[("for word in words:", "for word in set(words):"), (" / len(words)", "")],
        right=[
            """
            share = np.bincount(words, minlength=len(table)) / len(words)
            z = share @ table @ v
            delta = 2 * (sigma(z) - y) * sigma_prime(z)
            return delta * np.outer(share, v), delta * share @ table
            """
        ],
    ),
    "expose_packed": Answers(
        wrong=["return packed_case", ('"sigma": "relu"', '"sigma": "tanh"'), ("4.0, 0.1", "0.0, 0.1")],
        right=['return packed_case | {"x": [-40, 5], "sigma": "linear"}'],
    ),
    "repair_packed": Answers(
        wrong=[
            ("np.abs(raw) < 10", "raw < 10"),
            ("np.clip(raw, -10, 10)", "raw"),
            ("np.abs(raw) < 10", "np.abs(pre) <= 10"),
        ],
        right=[
            """
            gradient = suspects.packed_gradients(theta, x, y, sigma, sigma_prime).reshape(-1, len(x) + 1)
            for node, row in zip(theta.reshape(gradient.shape), gradient):
                if not -10 <= node[:-1] @ x <= 10:
                    row[:-1] = 0
            return gradient.flatten()
            """
        ],
    ),
    "name_the_failure": Answers(
        wrong=[('"B": "dead relus"', '"B": "saturation"'), 'return dict.fromkeys("ABCDEF", "nothing")'],
        right=[
            """
            small = "Tau too small"
            return dict(A="tau too large", B="dead ReLUs", C=small, D="Saturation", E="nothing", F=small)
            """
        ],
    ),
}

"""Problem set 3: the student's own gradient check, the four repairs, and the recorded curves."""

import json
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any

import numpy as np

from ...arguments import Array
from ..declare import Finding, Gradient, Judged, Slip, Student, close, draw, numerical_gradient
from ..numerical import flat, norm, vector
from . import suspects

FINITE_DIFFERENCES = (7, "Finite differences")


def recorded(name: str) -> dict[str, Any]:
    """The curves of the "suspects", or of the unlabelled "runs"."""
    return dict(json.loads((files(__package__) / "recorded.json").read_text(encoding="utf-8"))[name])


def tangled(rng: np.random.Generator, shape: tuple[int, ...]) -> Callable[[Array], float]:
    """A function whose slope along each entry depends on all the others, so an entry that is left moved shows."""
    c, d = draw.values(rng, *shape), draw.values(rng, *shape)
    return lambda array: float(np.sum(c * np.sin(array)) + np.sum(d * array) ** 2)


def judge_numerical_gradient(student: Student, rng: np.random.Generator) -> Iterator[Finding]:
    for shape in ((4,), (2, 3), (2, 2, 3)):
        f, array = tangled(rng, shape), draw.values(rng, *shape)
        if problem := _differences_problem(student, f, array):
            yield Finding("floats", f"For an array of shape {shape}, {problem}")
            break
    # Integers are judged against the student's own result for floats, so that a mistake above is not counted again.
    f, whole = tangled(rng, (3,)), rng.integers(1, 4, 3)
    as_floats = vector(student(f, whole.astype(float)))
    call = student.run({"f": f, "array": whole})  # a crash here costs only this step
    if as_floats is None or as_floats.size != 3 or not np.ptp(as_floats) > 0:
        yield Finding("integers", "This part is judged once you return a slope for each entry.")
    elif call.crash:
        yield Finding("integers", "Your function stops with an error on integers.", excerpt=call.crash.excerpt)
    elif not close(vector(call.result), as_floats):
        yield Finding("integers", f"Your result for the integers {whole.tolist()} is not that for the same floats.")


def _differences_problem(student: Student, f: Callable[[Array], float], array: Array) -> str | None:
    """What is wrong, if anything. It is looked for at a large h, where near misses differ, and is never guessed."""
    h, points = 0.25, []

    def watched(point: Array) -> float:
        points.append(flat(point))
        return f(point)

    fine, coarse = numerical_gradient(f, array), numerical_gradient(f, array, h)
    by_default, got = student(f, array), student(watched, array, h)
    if close(got, coarse):
        return None if close(by_default, fine) else f"you are right with h = {h}, but not with the default h."
    if any(p.size == array.size and np.sum(np.abs(p - array.ravel()) > h / 4) > 1 for p in points):
        return "you call `f` with several entries moved. Move one at a time, and put it back before you move the next."
    nudges = h * np.eye(array.size).reshape(-1, *array.shape)
    above, below = (np.reshape([f(array + s * nudge) - f(array) for nudge in nudges], array.shape) for s in (1, -1))
    one_sided = "you compare a moved point with the unmoved one. A central difference steps by `h` each way."
    for rival, problem in (
        (coarse.ravel(), "your result is flat. It should have the array's shape."),
        (2 * coarse, "every slope is twice the true one. How far apart are the two points that you compare?"),
        (h**2 * coarse, "every slope is h² times the true one. Python reads `/ 2 * h` as `(… / 2) * h`."),
        (-coarse, "every slope has the wrong sign. Which value do you subtract from which?"),
        (fine, f"your result with h = {h} is that for a tiny step. Do you use the `h` that you are given?"),
        *((side / width, one_sided) for side in (above, -below) for width in (h, 2 * h)),
    ):
        if close(got, rival):
            return problem
    return f"your result with h = {h} is not the central difference."


def judge_gradient_check(student: Student, rng: np.random.Generator) -> Iterator[Finding]:
    arrays = [draw.values(rng, 2, 3), draw.values(rng, 3), draw.values(rng, 2, 2)]
    first, second, third = (tangled(rng, array.shape) for array in arrays)

    def loss(arrays: list[Array]) -> float:
        return first(arrays[0]) * (1 + second(arrays[1]) ** 2) + third(arrays[2])

    true = numerical_gradient(loss, arrays)
    claimed = [true[0] + norm(true[0]) * draw.values(rng, 2, 3) / 4, true[1], 3 * true[2]]
    right = [norm(g - n) / (norm(g) + norm(n)) for g, n in zip(claimed, true)]
    errors = vector(student(loss, arrays, claimed))
    if errors is None or errors.shape != (3,):
        yield Finding("errors", "Given three arrays, you should return a list of three numbers.")
    elif not close(errors, right):
        seen = ", ".join(f"{error:.2g}" for error in errors)
        given = "Of three claimed gradients the first was wrong, the second right, and the third 3 times too large."
        yield Finding("errors", f"{given} Your errors are {seen}, and these are not all what the formula gives.")

    # This loss ignores its second array. The first claim is wrong, so that reporting 0 for everything earns nothing.
    claimed = [-numerical_gradient(second, arrays[1]), np.zeros(3)]
    pair = [arrays[1], -arrays[1]]
    call = student.run({"loss": lambda arrays: second(arrays[0]), "arrays": pair, "claimed": claimed})
    errors = vector(call.result)
    if call.crash:
        yield Finding("zeros", "Your function stops with an error on a gradient of zeros.", excerpt=call.crash.excerpt)
    elif errors is None or errors.shape != (2,) or not abs(errors[0]) > 1e-3:
        yield Finding("zeros", "This part is judged once a wrong gradient gets an error above 0.")
    elif not abs(errors[1]) < 1e-9:
        yield Finding("zeros", f"Where both gradients are all zeros, you report an error of {errors[1]:.2g}.")


def rows_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for n, p, M, q, name in ((5, 2, 4, 3, "tanh"), (2, 2, 2, 2, "wavy"), (1, 3, 2, 1, "logistic")):
        params = {"U": draw.values(rng, p, M) / p, "V": draw.values(rng, M, q)}
        yield {"params": params, "X": draw.values(rng, n, p), "Y": 2 * draw.values(rng, n, q)} | draw.activation(name)


def stack_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for sizes, name in (([2, 3, 4, 2], "tanh"), ([2, 2, 2, 2, 2], "wavy"), ([1, 2, 1], "logistic"), ([2, 3], "tanh")):
        case = draw.layers(rng, sizes, [name] * (len(sizes) - 2) + ["linear"], draw.signed(rng, sizes[0]))
        layers = [np.column_stack(pair) for pair in zip(case["weights"], case["biases"])]
        yield {"layers": layers, "x": case["x"], "y": case["y"]} | draw.activation(name)


def words_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for pattern, name in (([0, 1, 2, 1, 1, 0], "logistic"), ([3, 1, 0], "wavy"), ([2], "tanh")):
        case = {"table": draw.values(rng, 5, 2), "v": draw.values(rng, 2) / 2}
        yield case | {"words": rng.permutation(5)[pattern].tolist(), "y": rng.uniform(2, 3)} | draw.activation(name)


def packed_cases(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for p, levels, name in ((2, [0, 13, -13, 8], "wavy"), (3, [12, 3], "relu"), (1, [0, 0], "tanh")):
        x, z = draw.signed(rng, p), levels + draw.signed(rng, len(levels))
        ins, outs = draw.values(rng, len(z), p), draw.values(rng, len(z))
        ins += np.outer(z - ins @ x, x) / (x @ x)  # the smallest change that puts each node at its z
        y = outs @ draw.SIGMAS[name](np.clip(z, -10, 10)) + draw.values(rng, 1)[0]
        yield {"theta": np.column_stack([ins, outs]).ravel(), "x": x, "y": float(y)} | draw.activation(name)


def gains_twice(layers: list[Array], x: Array, sigma: suspects.Function, sigma_prime: Any, right: Any) -> Any:
    grads = []
    for layer, grad in zip(layers[:-1], right):
        z = layer @ np.append(x, 1)
        grads.append(sigma_prime(z)[:, None] * grad)
        x = sigma(z)
    return [*grads, right[-1]]


def half_repaired(side: int) -> Slip:
    """The faulty gradient for the nodes whose z has this sign, and the right one for the others."""

    def gives(theta: Array, x: Array, y: float, sigma: suspects.Function, sigma_prime: Any, right: Array) -> Array:
        left_faulty = np.repeat(side * theta.reshape(-1, len(x) + 1)[:, :-1] @ x > 0, len(x) + 1)
        return np.where(left_faulty, suspects.packed_gradients(theta, x, y, sigma, sigma_prime), right)

    mended, left = ("positive", "negative")[::-side]
    message = f"You have mended the nodes whose weighted sum is {mended}, but not those where it is {left}."
    return Slip(f"packed_{left}_unrepaired", "The fault in `packed` half repaired", message, gives=gives)


def repair(name: str, cases: Any, learned: list[str], lesson: tuple[int, str], *slips: Slip) -> Gradient:
    unrepaired = Slip(
        f"{name}_unrepaired",
        f"The fault in `{name}` left in place",
        "You compute just what the faulty program does. Run both on the case that exposes it.",
        gives=getattr(suspects, f"{name}_gradients"),
    )
    loss, wrt = getattr(suspects, f"{name}_loss"), dict.fromkeys(learned, "gradient")
    return Gradient(f"repair_{name}", cases=cases, loss=loss, wrt=wrt, lesson=lesson, slips=[unrepaired, *slips])


EXERCISES = [
    Judged(
        "numerical_gradient", judge=judge_numerical_gradient, steps=("floats", "integers"), lesson=FINITE_DIFFERENCES
    ),
    Judged("gradient_check", judge=judge_gradient_check, steps=("errors", "zeros"), lesson=FINITE_DIFFERENCES),
    repair(
        "rows",
        rows_cases,
        ["params"],
        (5, "The last layer"),
        Slip(
            "rows_wrong_count",
            "A mean over the wrong count",
            "You seem to divide by the number of entries in `X`. Compare that with `rows_loss`.",
            gives=lambda X, right: {key: grad / X.shape[1] for key, grad in right.items()},
        ),
    ),
    repair(
        "stack",
        stack_cases,
        ["layers"],
        (5, "The whole algorithm"),
        Slip(
            "stack_gain_twice",
            "A slope applied twice",
            "Each hidden layer's gradient has that layer's own gain in it once too often.",
            gives=gains_twice,
        ),
    ),
    repair("words", words_cases, ["table", "v"], (5, "From one layer to the one before")),
    repair("packed", packed_cases, ["theta"], (3, "Three factors"), half_repaired(-1), half_repaired(1)),
]

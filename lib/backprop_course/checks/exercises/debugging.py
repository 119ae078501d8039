"""Problem set 3: the student's own gradient check, the four repairs, and the recorded curves."""

import json
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any

import numpy as np

from ...arguments import Array
from ..declare import Finding, Gradient, Judged, Slip, Student, close, draw, numerical_gradient
from ..numerical import norm, vector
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
    got, right = student(f, array), numerical_gradient(f, array)
    if not close(got, right):
        if close(got, 2 * right):
            return "every slope is twice the true one. How far apart are the two points that you compare?"
        if close(got, right.ravel()):
            return "your result is flat. It should have the array's shape."
        return "your result is not the gradient. Does each entry move on its own, and is it put back?"
    if not close(student(f, array, 0.25), numerical_gradient(f, array, 0.25)):
        return "your result with h = 0.25 is not the central difference. Do you step by `h` in both directions?"
    return None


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


def repair(name: str, cases: Any, learned: list[str], lesson: tuple[int, str]) -> Gradient:
    unrepaired = Slip(
        f"{name}_unrepaired",
        f"The fault in `{name}` left in place",
        "You compute just what the faulty program does. Run both on the case that exposes it.",
        gives=getattr(suspects, f"{name}_gradients"),
    )
    loss, wrt = getattr(suspects, f"{name}_loss"), dict.fromkeys(learned, "gradient")
    return Gradient(f"repair_{name}", cases=cases, loss=loss, wrt=wrt, lesson=lesson, slips=[unrepaired])


EXERCISES = [
    Judged(
        "numerical_gradient", judge=judge_numerical_gradient, steps=("floats", "integers"), lesson=FINITE_DIFFERENCES
    ),
    Judged("gradient_check", judge=judge_gradient_check, steps=("errors", "zeros"), lesson=FINITE_DIFFERENCES),
    repair("rows", rows_cases, ["params"], (5, "The last layer")),
    repair("stack", stack_cases, ["layers"], (5, "The whole algorithm")),
    repair("words", words_cases, ["table", "v"], (5, "From one layer to the one before")),
    repair("packed", packed_cases, ["theta"], (3, "Three factors")),
]

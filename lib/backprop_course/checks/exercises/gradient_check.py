"""Problem set 3: the student's own finite differences, and their gradient check."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arguments import Array
from ..declare import Finding, Judged, Student, close, draw, numerical_gradient
from ..lessons import FINITE_DIFFERENCES
from ..numerical import flat, norm, vector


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


EXERCISES = [
    Judged(
        "numerical_gradient", judge=judge_numerical_gradient, steps=("floats", "integers"), lesson=FINITE_DIFFERENCES
    ),
    Judged("gradient_check", judge=judge_gradient_check, steps=("errors", "zeros"), lesson=FINITE_DIFFERENCES),
]

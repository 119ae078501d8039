"""Problem set 3: does a student's case show the fault in a suspect's gradient?"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...activations import ACTIVATIONS
from ..declare import Finding, Judged, numerical_gradient
from ..lessons import FINITE_DIFFERENCES
from ..numerical import flat, leaves, mapped, norm, numbers
from ..report import listed
from . import suspects

MOST_NUMBERS, LARGEST, EXPOSED = 200, 100, 0.01  # as the problem set states them
FAINT = 1e-4  # a relative error too small to count, yet well above that of finite differences
_AXES = ("one number", "a 1-D array", "a 2-D array")


class Unfit(Exception):
    """The case is not one that the suspect can be tried on. The message says why."""


@dataclass(frozen=True)
class Suspect:
    """`form` gives each argument's number of axes, nested as the argument is. `learned` names the parameters."""

    loss: Callable[..., float]
    gradients: Callable[..., Any]
    form: Mapping[str, Any]
    learned: tuple[str, ...]

    def judge(self, student: Callable[[], Any], rng: np.random.Generator) -> Iterator[Finding]:
        try:
            answer = student()
            case = self.read(answer)
            if not np.array_equal(flat(answer), flat(student())):
                raise Unfit("Your case is another on every call. Fix the seed, so that we mark the case you checked.")
            error, _ = self.largest_error(case, EXPOSED)
            if error <= EXPOSED:
                raise Unfit(self._too_small(case, error))
            if not self._shows(case, EXPOSED):
                raise Unfit(
                    "The gradients differ, but finite differences can't be trusted on your case: it is at a kink, "
                    "or so saturated that the difference is lost in rounding."
                )
        except Unfit as unfit:
            yield Finding("case", str(unfit))

    def read(self, answer: Any) -> dict[str, Any]:
        """The student's case as the suspect's arguments."""
        keys = [*self.form, "sigma"]
        if not isinstance(answer, dict) or not set(keys) <= set(answer):
            raise Unfit(f"Return a dictionary with the keys {listed(f'`{key}`' for key in keys)}.")
        sigma = ACTIVATIONS.get(answer["sigma"].lower()) if isinstance(answer["sigma"], str) else answer["sigma"]
        if not any(sigma is known for known in ACTIVATIONS.values()):
            raise Unfit(f"`sigma` should be one of {', '.join(map(repr, ACTIVATIONS))}.")
        case = {key: _shaped(key, answer[key], form) for key, form in self.form.items()}
        everything = flat(case)
        if everything.size > MOST_NUMBERS or not (np.abs(everything) <= LARGEST).all():
            raise Unfit(f"Keep to {MOST_NUMBERS} numbers in all, each between −{LARGEST} and {LARGEST}.")
        return case | {"sigma": sigma}

    def largest_error(self, case: dict[str, Any], mark: float) -> tuple[float, bool]:
        """The worst relative error of any array's gradient, and whether one above `mark` stands clear of rounding."""
        try:
            loss, claimed = (
                self.loss(**case),
                list(leaves(self.gradients(**case, sigma_prime=case["sigma"].derivative))),
            )
        except (ValueError, IndexError, TypeError) as error:
            raise Unfit(f"The program does not run on your case, and a crash doesn't count: {error}") from error
        at = {key: case[key] for key in self.learned}
        true = list(leaves(numerical_gradient(lambda moved: self.loss(**case | moved), at)))
        if [g.shape for g in claimed] != [n.shape for n in true] or not np.isfinite(loss):
            raise Unfit("The program runs, but the shapes in your case don't fit together, or its loss overflows.")
        gaps = [(norm(g - n), norm(g) + norm(n)) for g, n in zip(claimed, true)]
        trusted = any(gap > max(mark / 2 * size, 1e-7 * (1 + loss)) for gap, size in gaps)
        return max(gap / size if size else 0.0 for gap, size in gaps), trusted

    def _too_small(self, case: dict[str, Any], error: float) -> str:
        """A case that shows the fault faintly, or would with another σ, has the right idea."""
        seen = "the largest relative error is " + (f"{error:.2g}" if error >= FAINT else f"below {FAINT}")
        if any(self._shows(case | {"sigma": sigma}, FAINT) for sigma in ACTIVATIONS.values()):
            return (
                f"Your case does reach the fault, but too little comes of it: {seen}, and it must be above {EXPOSED}. "
                "What in your case damps the effect, or drowns it?"
            )
        return f"On your case {seen}, so the fault stays hidden."

    def _shows(self, case: dict[str, Any], mark: float) -> bool:
        """A fault still shows a little way off, where a kink does not. The nudges are the same for every seed."""
        rng = np.random.default_rng(0)
        at = {key: case[key] for key in self.learned}
        nearby = (mapped(lambda array: array + rng.normal(0, 1e-3, array.shape), at) for _ in range(2))
        return all(self.largest_error(case | moved, mark)[1] for moved in (at, *nearby))


def _shaped(key: str, value: Any, form: Any) -> Any:
    if isinstance(form, dict):
        if not isinstance(value, dict) or not set(form) <= set(value):
            raise Unfit(f"`{key}` should be a dictionary with the keys {listed(f'`{name}`' for name in form)}.")
        return {name: _shaped(name, value[name], axes) for name, axes in form.items()}
    if isinstance(form, list):
        if not isinstance(value, (list, tuple, np.ndarray)) or not flat(value).size or np.isscalar(value[0]):
            raise Unfit(f"`{key}` should be a list, in which each item is {_AXES[form[0]]}.")
        return [_shaped(f"{key}[{i}]", item, form[0]) for i, item in enumerate(value)]
    array = numbers(value)
    if form is int:
        if isinstance(value, tuple):
            raise Unfit(f"`{key}` should be a list, in square brackets. NumPy reads a tuple as an index for each axis.")
        if array is None or array.ndim != 1 or not array.size or np.asarray(value).dtype.kind not in "iu":
            raise Unfit(f"`{key}` should be a list of integers.")
        return [int(number) for number in array]
    if array is None or array.ndim != form or not array.size:
        raise Unfit(f"`{key}` should be {_AXES[form]}.")
    return array


SUSPECTS = {
    "rows": Suspect(
        suspects.rows_loss, suspects.rows_gradients, {"params": {"U": 2, "V": 2}, "X": 2, "Y": 2}, ("params",)
    ),
    "stack": Suspect(suspects.stack_loss, suspects.stack_gradients, {"layers": [2], "x": 1, "y": 1}, ("layers",)),
    "words": Suspect(
        suspects.words_loss, suspects.words_gradients, {"table": 2, "v": 1, "words": int, "y": 0}, ("table", "v")
    ),
    "packed": Suspect(suspects.packed_loss, suspects.packed_gradients, {"theta": 1, "x": 1, "y": 0}, ("theta",)),
}

EXERCISES = [
    Judged(f"expose_{name}", judge=suspect.judge, steps=("case",), lesson=FINITE_DIFFERENCES)
    for name, suspect in SUSPECTS.items()
]

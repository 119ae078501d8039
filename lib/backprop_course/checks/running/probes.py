"""Experiments on an answer, for what its values alone cannot show."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

import numpy as np

from ...arguments import Array
from ..numerical import close, flat, leaves, mapped, numbers, same
from .operations import Operation
from .student import Call, Case, Student

SIGMA_NAMES, SLOPE_NAMES = ("sigma", "sigmas"), ("sigma_prime", "sigma_primes")


def passed_to(call: Call, names: Iterable[str]) -> list[Array]:
    """The arrays that the answer passed to these function arguments, in order."""
    return [array for name in names for value in call.seen.get(name, ()) if (array := numbers(value)) is not None]


def operations(student: Student, case: Case) -> list[Operation]:
    """The NumPy operations that the answer does on this case, as far as they can be followed."""
    log: list[Operation] = []
    student.run(case, log)
    return log


def _nudged(value: Any, times: float) -> Any:
    """The same shapes with other numbers."""
    return mapped(lambda v: v * times + 0.11 if isinstance(v, float) or _holds(v, "f") else v, value)


def _holds(value: Any, kind: str) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == kind


def ignored_arguments(student: Student, call: Call, names: Container[str], truth: Callable[[Case], Any]) -> list[str]:
    """Those of these arguments that the true result depends on, and the student's does not."""
    ignored = []
    for name, value in call.case.items():
        if name not in names or same(_nudged(value, 1.0), value):
            continue
        # The far one is for an answer that rounds or clips the argument, and so misses a small change.
        near, far = ({**call.case, name: _nudged(value, times)} for times in (0.83, -3.0))
        unmoved = all(same(student.run(other).result, call.result) for other in (near, far))
        if unmoved and not close(flat(truth(near)), flat(truth(call.case))):
            ignored.append(name)
    return ignored


def as_floats(case: Case) -> Case | None:
    """The case with floats for its integer samples, if it has any."""
    floats = {name: case[name].astype(float) for name in ("x", "y", "z") if _holds(case.get(name), "i")}
    return {**case, **floats} if floats else None


def uses_finite_differences(student: Student, calls: Sequence[Call]) -> bool:
    """Whether the answer evaluates something at points a hair apart, and its result comes from that."""
    slopes = [name for name in SLOPE_NAMES if name in calls[0].case]
    if any(np.iscomplexobj(z) for name in SIGMA_NAMES for z in leaves(calls[0].seen.get(name, []))):
        return True
    if slopes:
        crowded = [call for call in calls if _crowded(flat(passed_to(call, SIGMA_NAMES)), 0.011)]
        return 2 * len(crowded) > len(calls) and not _follows_slope(student, crowded[0], slopes[0])
    if all(any(_crowded(_totals(values), 1e-3) for values in call.returned_inside.values()) for call in calls):
        return True
    return all(any(map(_cancels, operations(student, call.case))) for call in calls[:2])


def is_noisy(student: Student) -> bool:
    """Whether a function of z jitters between points a hair apart, as a difference quotient's rounding makes it do.

    A formula is smooth there to the last few bits, and one worked in float32 is constant.
    """
    values = flat(student.run({"z": 0.77 + 1.37e-11 * np.arange(40)}).result)
    return len(values) == 40 and bool(np.mean(np.abs(np.diff(values, 2)) > 5e-14 * (1 + np.abs(values[0]))) > 0.25)


def _totals(values: list[Any]) -> Array:
    return np.array([array.sum() for value in values if (array := numbers(value)) is not None])


def _crowded(values: Array, within: float) -> bool:
    gaps = np.diff(np.sort(values))
    gaps = gaps[gaps > 1e-13]
    return gaps.size > 0 and bool(np.mean(gaps < within) > 0.45)


def _cancels(operation: Operation) -> bool:
    if operation.name != "subtract" or len(operation.operands) != 2:
        return False
    u, v = operation.operands
    return u.shape == v.shape and bool(0 < np.abs(u - v).max(initial=0) < 2e-3 * np.abs(u).max(initial=0))


def _follows_slope(student: Student, call: Call, name: str) -> bool:
    """Whether a falsified σ′ alters every part of the result. If so, the differences were only a check."""
    steeper = mapped(lambda slope: lambda z: 1.5 * slope(z), call.case[name])
    other = student.run({**call.case, name: steeper})
    pairs = zip(leaves(call.result), leaves(other.result))
    return bool(other.crash) or not any(flat(one).any() and same(one, two) for one, two in pairs)

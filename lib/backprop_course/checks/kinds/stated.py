"""Exercises declared by their result alone: a value, the gradient of a stated loss, or a judge of one's own."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

import numpy as np

from ...arguments import Array
from ..exercise import Exercise, Slip, by_name
from ..locating.layout import sketch
from ..naming.blame import Evidence, Fault, blame
from ..naming.rewrites import Change, Equation, known
from ..naming.search import Observation
from ..naming.terms import Scene, do, symbol
from ..numerical import flat, numbers, numerical_gradient, vector
from ..report import INTERFACE, Finding, Verdict, named, quoted
from ..running.student import Call, Case, Student
from .by_cases import ByCases

Cases = Callable[[np.random.Generator], Iterable[Case]]

# With no equation to rewrite, what can be recognised is a right result that something has been done to.
_RESULT = symbol("result", 0)
_WHOLE = Equation(
    _RESULT,
    known("dW_transposed", _RESULT, _RESULT.T) + known("absolute_value", _RESULT, do("abs", _RESULT)),
    rules=False,
    averaged=("entries", "outputs"),
)


@dataclass(frozen=True)
class _Stated(ByCases):
    _: KW_ONLY
    cases: Cases

    @abstractmethod
    def parts(self) -> Mapping[str, str]:
        """The step of each part of the result, in order."""

    def slipped(self, slip: Slip, case: Case, right: Any) -> Any:
        assert slip.gives
        return by_name(slip.gives, {**case, "right": right})

    def own_steps(self) -> Sequence[str]:
        return list(dict.fromkeys(self.parts().values()))

    def draw_cases(self, rng: np.random.Generator) -> Iterable[Case]:
        return self.cases(rng)

    def split(self, result: Any) -> list[Any] | None:
        if len(self.parts()) == 1:
            return [result]
        return list(result) if isinstance(result, (list, tuple)) and len(result) == len(self.parts()) else None

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        truths = [self.expected(call.case) for call in calls]
        results = [self.split(call.result) for call in calls]
        if None in results:
            seen = (
                f"It should return {len(self.parts())} things, but returns {sketch(calls[results.index(None)].result)}."
            )
            return Verdict([named(INTERFACE, "wrong_structure", seen)], frozenset(self.own_steps()), void=True)
        evidence = self._evidence(calls, truths)
        wrong = [step for step in evidence if step.wrong]
        if wrong and len(self.parts()) == 2 and not any(step.wrong for step in self._evidence(calls, truths, -1)):
            return Verdict([named(INTERFACE, "returns_swapped", f"They are for {quoted(self.parts())}.")])
        slips = {step.step: self._slip(step.step, calls, truths) for step in wrong}
        faults = [Fault(s, (Change(slip.name),)) if (slip := slips[s.step]) else s.explained(False) for s in wrong]
        return blame(faults)

    def _evidence(self, calls: Sequence[Call], truths: Sequence[Any], order: int = 1) -> list[Evidence]:
        seen: dict[str, list[Observation]] = {step: [] for step in self.own_steps()}
        for call, truth in zip(calls, truths):
            results, rights = self.split(call.result) or [], self.split(truth) or []
            for step, got, right in zip(self.parts().values(), results[::order], rights):
                seen[step] += _observations(call.case, got, right)
        return [Evidence(step, _WHOLE, observations) for step, observations in seen.items()]

    def _slip(self, step: str, calls: Sequence[Call], truths: Sequence[Any]) -> Slip | None:
        """The declared slip that gives the student's values for this step in every case."""
        for slip in self.slips:
            rivals = (self.slipped(slip, call.case, truth) for call, truth in zip(calls, truths))
            steps = (s for call, rival in zip(calls, rivals) for s in self._evidence([call], [rival]) if s.step == step)
            if not any(s.wrong for s in steps):
                return slip
        return None


def _observations(case: Case, got: Any, right: Any, l: int = 0, L: int = 0) -> Iterator[Observation]:
    """One for each array. A list of arrays is taken as layers, last first, as the backward pass meets them."""
    if isinstance(right, dict):
        for key in right:
            yield from _observations(case, got.get(key) if isinstance(got, dict) else None, right[key], l, L)
    elif isinstance(right, (list, tuple)) and any(isinstance(item, (np.ndarray, list, tuple)) for item in right):
        fits = (isinstance(got, (list, tuple)) or np.ndim(got) > 0) and len(got) == len(right)
        for i in reversed(range(len(right))):
            yield from _observations(case, got[i] if fits else None, right[i], i + 1, len(right))
    else:
        read = vector if np.ndim(right) < 2 else numbers
        value: Array = np.atleast_1d(np.asarray(right, dtype=float))
        counts = {"entries": value.size, "outputs": np.size(case.get("y", 0)), "inputs": flat(case.get("x", 0)).size}
        # Numerical differentiation leaves about this much where the true gradient is zero.
        yield Observation(case, Scene({"result": value}, l, L), read(got), value, counts, slack=1e-8)


@dataclass(frozen=True)
class Value(_Stated):
    """The answer should return what `truth` does. `returns` gives the step of each part, if there are several."""

    _: KW_ONLY
    truth: Callable[..., Any]
    returns: Mapping[str, str] = field(default_factory=lambda: {"value": "value"})

    differentiates: ClassVar[bool] = False

    def parts(self) -> Mapping[str, str]:
        return self.returns

    def expected(self, case: Case) -> Any:
        return by_name(self.truth, case)


@dataclass(frozen=True)
class Gradient(_Stated):
    """The answer should return the gradient of `loss` for each argument in `wrt`, which maps it to its step."""

    _: KW_ONLY
    loss: Callable[..., Any]
    wrt: Mapping[str, str]

    def parts(self) -> Mapping[str, str]:
        return self.wrt

    def expected(self, case: Case) -> Any:
        return self._gradients(self.loss, case)

    def slipped(self, slip: Slip, case: Case, right: Any) -> Any:
        return self._gradients(slip.loss, case) if slip.loss else super().slipped(slip, case, right)

    def _gradients(self, loss: Callable[..., Any], case: Case) -> Any:
        point = {name: case[name] for name in self.wrt}
        gradients = tuple(numerical_gradient(lambda moved: by_name(loss, {**case, **moved}), point).values())
        return gradients if len(gradients) > 1 else gradients[0]


@dataclass(frozen=True)
class Judged(Exercise):
    """`judge(student, rng)` calls the answer as `student(*args)` and yields a Finding for each thing that is wrong."""

    _: KW_ONLY
    judge: Callable[[Student, np.random.Generator], Iterable[Finding]]
    steps: Sequence[str] = ("result",)

    def own_steps(self) -> Sequence[str]:
        return self.steps

    def examine(self, student: Student, rng: np.random.Generator) -> Verdict:
        return Verdict(list(self.judge(student, rng)))

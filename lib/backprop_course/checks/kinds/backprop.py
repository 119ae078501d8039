"""Exercises that ask for all the gradients of a network or a neuron: the lecture's, and variants of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import cycle
from typing import Any, ClassVar, Literal

import numpy as np

from ...arguments import Array
from .. import draw, lessons
from ..exercise import Slip, by_name, parameters
from ..lessons import Lesson
from ..locating import backward, gradients
from ..locating.attempt import Attempt, among
from ..locating.problem import Loss, Problem, problem_of
from ..numerical import close, flat, numerical_gradient
from ..report import Finding, Verdict, named
from ..running.student import Call, Case, Student
from .by_cases import ByCases

# Unequal widths show a wrong shape. Equal widths let it run on, and show which mistake it was.
NETWORKS = (
    ((3, 4, 5, 2), "tanh"),
    ((4, 4, 4, 4, 4), "wavy"),
    ((3, 3, 3, 3), "logistic"),
    ((4, 3), "tanh"),
    ((2, 5, 3), "relu"),
    ((3, 3, 3), "tanh"),
    ((1, 3, 1, 2, 1), "wavy"),
    ((2, 3, 4, 3, 2, 3, 2), "logistic"),
    ((3, 2, 4, 3), "linear"),
    ((2, 4, 1), "logistic"),
)
NEURONS = ((3, "logistic"), (4, "tanh"), (2, "wavy"), (1, "tanh"), (5, "relu"), (3, "linear"), (2, "logistic"))


def with_integers(rng: np.random.Generator, sizes: Sequence[int], name: str) -> dict[str, Any]:
    """Whole numbers for x and y, as pixels and labels often are. The targets are far off, which shows any clipping."""
    case = draw.layers(rng, sizes, [name] * (len(sizes) - 1), np.round(2 * draw.signed(rng, sizes[0])).astype(int))
    return case | {"y": np.round(400 * draw.signed(rng, sizes[-1])).astype(int)} | draw.activation(name)


@dataclass(frozen=True)
class Backprop(ByCases):
    """f(weights, biases, x, y, sigma, sigma_prime, *extras) → grad_weights, grad_biases.

    loss: of any of z and a (the last layer's), y and the extras. The default is the squared error.
    penalty: added to the loss; of `weights`, `biases` and the extras. `activity` is added for each hidden `a`.
    activations: one σ for all layers; lists `sigmas` and `sigma_primes`; or σ in the hidden layers only.
    sigmas, output_sigmas: the activations to try, if not all will do.
    targets(rng, q) draws y. extras(rng, L) draws further arguments. frozen(extras) numbers the layers that get zeros.
    """

    _: KW_ONLY
    loss: Callable[..., Any] | None = None
    penalty: Callable[..., Any] | None = None
    activity: Callable[..., Any] | None = None
    activations: Literal["shared", "per_layer", "hidden"] = "shared"
    sigmas: Sequence[str] = ()
    output_sigmas: Sequence[str] = ()
    targets: Callable[[np.random.Generator, int], Any] | None = None
    extras: Callable[[np.random.Generator, int], dict[str, Any]] | None = None
    frozen: Callable[..., Iterable[int]] | None = None

    follows_through: ClassVar[bool] = True
    sections: ClassVar[dict[str, Lesson]] = lessons.NETWORK

    def own_steps(self) -> Sequence[str]:
        return (*backward.STEPS, *(["frozen"] if self.frozen else []))

    def section(self, step: str) -> Lesson | None:
        """The variant's lesson for the steps that it alters, and the lecture's for the others."""
        altered = {
            "forward": self.activations != "shared",
            "output_delta": self.loss or self.activations != "shared",
            "hidden_delta": self.activity or self.activations == "per_layer",
            "weight_gradient": self.penalty,
            "frozen": True,
        }
        return (super().section(step) if altered.get(step) else None) or self.sections.get(step)

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for sizes, name in self._limited(NETWORKS):
            names = [name] * (len(sizes) - 1)
            if self.activations == "per_layer":
                choices = cycle(rng.permutation(self.sigmas or ["tanh", "logistic", "wavy", "relu"]))
                names = [str(next(choices)) for _ in names]
                names[-1] = str(rng.choice(self.output_sigmas)) if self.output_sigmas else names[-1]
                sigmas = [draw.SIGMAS[name] for name in names]
                given = {"sigmas": [s.function for s in sigmas], "sigma_primes": [s.derivative for s in sigmas]}
            else:
                names[-1] = "linear" if self.activations == "hidden" else name
                given = draw.activation(name)
            if sizes[-1] > 1 or self.targets is not draw.one_hot:  # a lone one-hot target has no gradient to speak of
                yield self._completed(rng, draw.layers(rng, sizes, names, draw.signed(rng, sizes[0])) | given)
        if not (self.targets or self.sigmas or self.loss) and self.activations == "shared":
            yield self._completed(rng, with_integers(rng, (3, 4, 2), "tanh"))

    def _limited(self, plans: Sequence[tuple[Any, str]]) -> Sequence[tuple[Any, str]]:
        return [(size, name) for (size, _), name in zip(plans, cycle(self.sigmas))] if self.sigmas else plans

    def _completed(self, rng: np.random.Generator, case: dict[str, Any]) -> Case:
        if self.targets:
            y = self.targets(rng, np.size(case["y"]))
            case["y"] = y if np.ndim(case["y"]) else float(np.ravel(y)[0])
        return case | (self.extras(rng, len(case.get("weights", [None]))) if self.extras else {})

    def problem(self, case: Case) -> Problem:
        def stated(loss: Callable[..., Any]) -> Loss:
            return lambda z, a: by_name(loss, {**case, "z": self._as_given(z), "a": self._as_given(a)})

        variant: dict[str, Any] = {"rivals": {slip.name: stated(slip.loss) for slip in self.slips if slip.loss}}
        if self.loss:
            variant |= {"loss": stated(self.loss), "of_z": "z" in parameters(self.loss)}
        if activity := self.activity:
            variant["activity"] = lambda a: by_name(activity, {**case, "a": a})
        if self.frozen:
            variant["frozen"] = frozenset(map(int, by_name(self.frozen, case)))
        problem = problem_of(case, bare_output=self.activations == "hidden", **variant)
        return replace(problem, **self._penalties(case, problem)) if self.penalty else problem

    def _as_given(self, values: Array) -> Any:
        return values

    def _penalties(self, case: Case, problem: Problem) -> dict[str, Any]:
        assert self.penalty
        penalty, found = self.penalty, {}
        for field, names, shapes in (
            ("penalty_W", ("weights", "w"), problem.W),
            ("penalty_b", ("biases", "b"), problem.b),
        ):
            name = names[names[0] not in case]
            found[field] = {l: np.zeros(array.shape) for l, array in shapes.items()}
            if name in parameters(penalty):
                slopes = numerical_gradient(lambda v, name=name: by_name(penalty, {**case, name: v}), case[name], 1e-4)  # type: ignore[misc]
                slopes = slopes if isinstance(slopes, list) else [slopes]
                found[field] = {l: slope.reshape(shapes[l].shape) for l, slope in zip(shapes, slopes)}
        return found

    def expected(self, case: Case) -> Any:
        return self.problem(case).truth

    def assess(self, student: Student, calls: Sequence[Call]) -> Verdict:
        verdict = gradients.judge(student, calls, [self.problem(call.case) for call in calls])
        if len(verdict.findings) == 1 and verdict.findings[0].mistake is None and (slip := self._slip_given(calls)):
            verdict = replace(verdict, findings=[replace(verdict.findings[0], mistake=slip.name)])
        if self.activations == "hidden":
            verdict = replace(verdict, findings=[self._about_output(f, calls[0]) for f in verdict.findings])
        return replace(verdict, unsure=verdict.unsure | {"frozen"}) if verdict.void else verdict

    def _slip_given(self, calls: Sequence[Call]) -> Slip | None:
        """The slip that `gives` the student's gradients in every case. One with a `loss` is found as a wrong δ^(L)."""

        def explains(gives: Callable[..., Any], call: Call) -> bool:
            return close(flat(call.result), flat(by_name(gives, {**call.case, "right": self.expected(call.case)})))

        return next((s for s in self.slips if s.gives and all(explains(s.gives, call) for call in calls)), None)

    def _about_output(self, finding: Finding, call: Call) -> Finding:
        """With no σ at the output, nothing shows the student's ŷ, so a mistake in it turns up in δ^(L)."""
        if finding.step != "output_delta" or finding.mistake:
            return finding
        problem = self.problem(call.case)
        if among(problem.true_pass.z[problem.L], Attempt(problem, call, {}, {}).activated):
            return named(finding.step, "sigma_at_output", finding.message, finding.layer)
        return finding.adding(
            "The forward pass is checked only up to the last z, so look too at how you get ŷ from it."
        )

    def explain_crash(self, student: Student, calls: Sequence[Call], call: Call, verdict: Verdict) -> Verdict:
        verdict = gradients.add_crash(student, calls, [self.problem(other.case) for other in calls], verdict)
        return replace(verdict, unsure=verdict.unsure | {"frozen"})


@dataclass(frozen=True)
class NeuronGradients(Backprop):
    """f(w, b, x, y, sigma, sigma_prime, *extras) → grad_w, grad_b. A loss gets numbers; a penalty, `w` and `b`."""

    sections: ClassVar[dict[str, Lesson]] = lessons.NEURON

    def own_steps(self) -> Sequence[str]:
        return [step for step in backward.STEPS if step != "hidden_delta"]

    def draw_cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for p, name in self._limited(NEURONS):
            yield self._completed(rng, draw.neuron(rng, p, name))

    def _as_given(self, values: Array) -> Any:
        return values[0]

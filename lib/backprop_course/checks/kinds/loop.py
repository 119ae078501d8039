"""Exercises that ask for a training loop, for a neuron or for a network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from ...arguments import Array
from .. import draw, lessons
from ..cases import crashed
from ..exercise import FINITE_DIFFERENCES, RETURNS_NOTHING, Exercise
from ..lessons import Lesson
from ..locating import history, layout, replay
from ..locating.attempt import Attempt
from ..locating.problem import Problem, problem_of
from ..locating.replay import Run, State
from ..numerical import flat, vector
from ..report import INTERFACE, Finding, Verdict, named
from ..running import probes
from ..running.student import Call, Case, Refusal, Student
from .step import Step, judge_steps

STEPS = ("order", "update", "losses")
# Sizes, σ, samples and epochs. No count is a multiple of another, so that a loop over the wrong one shows.
_RUNS = (((3, 4, 2), "tanh", 5, 3), ((2, 3, 4, 3), "tanh", 7, 2), ((4, 2), "logistic", 3, 4))


@dataclass(frozen=True)
class Loop(Exercise):
    """f(parameters, X, Y, sigma, sigma_prime, tau, epochs, rng) → the new parameters, losses."""

    _: KW_ONLY
    neuron: bool = False

    def own_steps(self) -> Sequence[str]:
        return STEPS

    def section(self, step: str) -> Lesson | None:
        return (lessons.NEURON if self.neuron else lessons.NETWORK)[step]

    def examine(self, student: Student, rng: np.random.Generator) -> Verdict:
        calls = [student.run(case) for case in self._cases(rng)]
        if crash := next((call for call in calls if call.crash), None):
            raise Refusal(crashed(INTERFACE, crash))
        if all(call.result is None for call in calls):
            raise Refusal(RETURNS_NOTHING)
        starts = [self._one_sample(call.case) for call in calls]
        lists, findings, third = self._read(calls, starts)
        if None in lists or any(len(call.result) != 3 or isinstance(call.result, dict) for call in calls):
            raise Refusal(findings[0] if findings else named(INTERFACE, "wrong_structure"))
        ends = [_state(*pair) for pair in lists if pair]
        runs = [
            Run(call, start, call.case["X"], self._target_rows(call.case), flat(end[:2]), vector(call.result[third]))
            for call, start, end in zip(calls, starts, ends)
        ]
        verdict, paths = self._follow(student, runs, rng)
        if not verdict.findings and not any(probes.passed_to(call, probes.SLOPE_NAMES) for call in calls):
            raise Refusal(FINITE_DIFFERENCES)
        if verdict.void or any(
            run.end.shape != run.first.values.shape or not np.isfinite(run.end).all() for run in runs
        ):
            return replace(verdict, unsure=frozenset(STEPS), void=True)
        losses = list(history.judge_losses(runs, paths, ends))
        if losses and flat(student.run(calls[0].case).result).size > flat(calls[0].result).size:
            raise Refusal(named(INTERFACE, "state_between_calls", "Your list of losses grows from call to call."))
        # After a mistake that we could not follow, or that leaves no epochs to speak of, the losses cannot be judged.
        lost = any(finding.mistake == "updates_discarded" for finding in verdict.findings)
        if losses and verdict.findings and (lost or not losses[0].mistake):
            return replace(verdict, findings=[*verdict.findings, *findings], unsure=verdict.unsure | {"losses"})
        return replace(verdict, findings=[*verdict.findings, *losses, *findings])

    def _target_rows(self, case: Case) -> Any:
        return case[self._targets].reshape(len(case["X"]), -1)

    @property
    def _targets(self) -> str:
        return "y" if self.neuron else "Y"

    def _cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for (sizes, name, n, epochs), tau in zip(_RUNS, rng.uniform(0.02, 0.04, len(_RUNS))):
            one, X = self._unsaturated(rng, sizes, name, n)
            Y = draw.values(rng, n) if self.neuron else draw.values(rng, n, sizes[-1])
            Y += np.sign(Y) * 1.2  # out of σ's reach, so that no step is too small to be seen
            rest = {"tau": float(tau), "epochs": epochs, "rng": np.random.default_rng(rng.integers(2**32))}
            yield self._case(one, X, Y) | rest

    def _unsaturated(self, rng: np.random.Generator, sizes: Sequence[int], name: str, n: int) -> tuple[Case, Array]:
        """Parameters, and n samples near the one that they were drawn for."""
        one = draw.neuron(rng, sizes[0], name) if self.neuron else draw.network(rng, sizes, name)
        return one, one["x"] + draw.values(rng, n, sizes[0]) * 0.35

    def _case(self, one: Case, X: Any, Y: Any) -> dict[str, Any]:
        parameters = {name: one[name] for name in (("w", "b") if self.neuron else ("weights", "biases"))}
        return parameters | {"X": X, self._targets: Y, "sigma": one["sigma"], "sigma_prime": one["sigma_prime"]}

    def _one_sample(self, case: Case) -> Problem:
        return problem_of({**case, "x": case["X"][0], "y": case[self._targets][0]})

    def _read(self, calls: Sequence[Call], problems: Sequence[Problem]) -> layout.Read:
        wanted = "`w, b, losses`" if self.neuron else "`weights, biases, losses`"
        return layout.read_parameters([call.result for call in calls], problems, wanted, parts=3)

    def _follow(self, student: Student, runs: list[Run], rng: np.random.Generator) -> tuple[Verdict, list[Any]]:
        """The verdict on the update and the order, and each run's path where it could be replayed."""
        unknown: list[Any] = [None] * len(runs)
        if all(run.ends_at(run.first) for run in runs):
            return Verdict([named("update", "not_updated")], frozenset(STEPS), void=True), unknown
        if paths := _replayed(runs, replay.sgd):
            return Verdict(list(history.judge_order(runs, paths))), paths
        for mistake, fresh in (("full_batch", True), ("updates_discarded", False)):
            for mean in (True, False):
                paths = [replay.in_batches(run, len(run.X) if mean else 1, fresh) for run in runs]
                if all(run.ends_at(path[-1]) for run, path in zip(runs, paths)):
                    return Verdict([named("update", mistake)], frozenset({"order"})), paths
        if (single := self._single_steps(student, rng)) and single.findings and not single.void:
            findings = [replace(finding, step="update") for finding in single.findings]
            if paths := _replayed(runs, self._own_step(student)):
                return Verdict([*findings, *history.judge_order(runs, paths)]), paths
            return Verdict(findings, frozenset({"order"})), unknown
        for mistake, rule in replay.WRONG_RULES.items():
            if paths := _replayed(runs, rule):
                step = "order" if mistake == "targets_mismatched" else "update"
                return Verdict([named(step, mistake), *history.judge_order(runs, paths)]), paths
        if single and single.void:
            return Verdict([replace(f, step="update") for f in single.findings], frozenset(STEPS), void=True), unknown
        seen = "The parameters that you return are not where SGD leads, in any order of the samples."
        aside = "" if single is None else "One epoch on one sample is right, so look at what passes from step to step."
        return Verdict([Finding("update", seen).adding(aside)], frozenset({"order"})), unknown

    def _step_on(self, student: Student, one: Case) -> Attempt | None:
        """The student's own step: their loop, run for one epoch on one sample."""
        rest = {"tau": one["tau"], "epochs": 1, "rng": np.random.default_rng(0)}
        call = student.run(self._case(one, one["x"][None], np.array([one["y"]])) | rest)
        problem = problem_of(one)
        pair = None if call.crash else self._read([call], [problem]).lists[0]
        return Attempt(problem, call, *pair) if pair else None

    def _single_steps(self, student: Student, rng: np.random.Generator) -> Verdict | None:
        steps = [self._step_on(student, case) for case in Step(self.name, neuron=self.neuron).draw_cases(rng)]
        return None if None in steps else judge_steps([step for step in steps if step])

    def _own_step(self, student: Student) -> replay.Rule:
        def rule(run: Run, state: State, i: int) -> Iterator[State]:
            one = {**run.call.case, "x": run.X[i], "y": run.call.case[self._targets][i]}
            one |= (
                {"w": state.weights[0][0], "b": float(state.biases[0][0])}
                if self.neuron
                else {"weights": state.weights, "biases": state.biases}
            )
            if (step := self._step_on(student, one)) and not step.misshapen:
                yield _state(step.grad_W, step.grad_b)

        return rule


def _state(W: layout.Arrays, b: layout.Arrays) -> State:
    weights, biases = ([array for array in part.values() if array is not None] for part in (W, b))
    return State(weights, biases)


def _replayed(runs: Sequence[Run], rule: replay.Rule) -> list[list[State]]:
    """A path for every run, or nothing."""
    paths = []
    for run in runs:
        if (path := replay.replay(run, rule)) is None:
            return []
        paths.append(path)
    return paths

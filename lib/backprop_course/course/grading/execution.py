"""Running a plan so that a cell that hangs, kills the kernel or fills the memory costs only what depends on it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace

from .hindsight import Spoilers
from .inert import inert_outputs, size_of
from .kernels.client import Reply, Stopped
from .kernels.launch import Launcher
from .kernels.limits import OUTPUT_PER_NOTEBOOK, Limits
from .kernels.protocol import Request
from .planning import Encore, Exercise, Plan, Step
from .submitted import Ungradable


@dataclass(frozen=True)
class Outcome:
    reply: Reply | None  # None if the cell never reached its end
    stops: tuple[str, ...] = ()  # why it was stopped: once for each statement that was then left out
    in_the_open: Reply | None = None  # a failed test's visible part, from a kernel that was sent no hidden test

    @property
    def passed(self) -> bool:
        return self.reply is not None and not self.reply.errors and not self.stops


@dataclass(frozen=True)
class Run:
    outcomes: dict[int, Outcome] = field(default_factory=dict)  # by the index of the piece; code that was run only
    encores: list[Encore] = field(default_factory=list)  # those that did better, and whose outcomes therefore stand
    unspoilt: list[str] = field(default_factory=list)  # exercises that did better without their spoilers
    patched: list[str] = field(default_factory=list)  # what the code replaced in the library, at any time


def execute(plan: Plan, launcher: Launcher, limits: Limits) -> Run:
    """Run every step, in an empty folder. Ungradable if the whole takes too long."""
    run = Run()
    with ExitStack() as stack:
        session = _Session(stack, launcher, limits)
        for step in plan.steps:
            run.outcomes[step.index] = session.run(step.request)
        for encore in plan.encores:
            if _worth_trying(encore, run.outcomes):
                for step in encore.exercise.answers:
                    reply = run.outcomes[step.index].reply
                    if not encore.redefined and reply and any(error.kind == "NameError" for error in reply.errors):
                        session.run(step.request)
                if _does_better(encore.exercise, run, session):
                    run.encores.append(encore)
        finished = {request.label: request for request in session.history}  # less the statements that were stopped
        for exercise in plan.exercises:
            if not all(run.outcomes[step.index].passed for step in exercise.tests) and (
                spoilers := plan.spoilers(exercise)
            ):
                _run_without(spoilers, plan, finished, session)
                if _does_better(exercise, run, session):
                    run.unspoilt.append(exercise.name)
        with suppress(Ungradable):  # the marks are settled; only the feedback's detail is lost if time runs out now
            for index, reply in _in_the_open(plan, run, finished, session):
                run.outcomes[index] = replace(run.outcomes[index], in_the_open=reply)
    return replace(run, patched=list(dict.fromkeys(session.patched)))


def failed_visibly(request: Request, reply: Reply | None) -> bool:
    """Whether a test raised in the lines that students are given."""
    if not (request.test and reply and reply.errors):
        return False
    lines = reply.errors[0].lines
    return not request.hidden or (bool(lines) and set(request.hidden).isdisjoint(lines))


def _does_better(exercise: Exercise, run: Run, session: "_Session") -> bool:
    """Test it again as things stand. The better attempt counts, and as a whole: no mark comes from a mixture."""
    again = {step.index: session.run(step.request) for step in exercise.tests}
    better = _points(exercise.tests, again) > _points(exercise.tests, run.outcomes)
    if better:
        run.outcomes.update(again)
    return better


def _run_without(spoilers: Spoilers, plan: Plan, finished: dict[str, Request], session: "_Session") -> None:
    session.start_afresh()
    for step in plan.steps:
        request = finished.get(step.request.label)
        if request and not request.test and step.index <= spoilers.last:
            session.run(replace(request, skip=(*request.skip, *spoilers.lines.get(step.index, ()))))


def _in_the_open(
    plan: Plan, run: Run, finished: dict[str, Request], session: "_Session"
) -> Iterator[tuple[int, Reply | None]]:
    """Run the visible failures again: code that has run beside a hidden test could quote it in any message."""
    failed = [step.index for step in plan.steps if failed_visibly(step.request, run.outcomes[step.index].reply)]
    if not (failed and any(step.released for step in plan.steps)):
        yield from ((index, run.outcomes[index].reply) for index in failed)
        return
    session.start_afresh()
    for step in plan.steps:
        if step.index in failed:
            yield step.index, session.run(step.released or step.request).reply
        elif step.index < failed[-1] and not step.request.test and step.request.label in finished:
            session.run(finished[step.request.label])


def _worth_trying(encore: Encore, outcomes: dict[int, Outcome]) -> bool:
    first = [outcomes[step.index] for step in encore.exercise.tests]
    hung = any(outcome.stops for outcome in first)
    return not all(outcome.passed for outcome in first) and (encore.redefined or not hung)


def _points(tests: tuple[Step, ...], outcomes: dict[int, Outcome]) -> tuple[float, int]:
    passed = [step for step in tests if outcomes[step.index].passed]
    return sum(step.points for step in passed), len(passed)


class _Session:
    """One submission's state, which outlasts any kernel: a new one is given again all that has run to its end."""

    def __init__(self, stack: ExitStack, launcher: Launcher, limits: Limits) -> None:
        self.stack, self.launcher, self.limits = stack, launcher, limits
        self.deadline = time.monotonic() + limits.notebook_seconds
        self.room = OUTPUT_PER_NOTEBOOK
        self.patched: list[str] = []
        self.start_afresh()

    def start_afresh(self) -> None:
        self.history: list[Request] = []
        self._restart()

    def run(self, request: Request) -> Outcome:
        stops: tuple[str, ...] = ()
        while True:
            try:
                reply = self._send(request)
            except Stopped as stop:
                stops += (str(stop),)
                self._restart()  # even after the last cell: if kernels can't be had, the stop was not the cell's fault
                if (rest := _without(request, stop)) is None:
                    return Outcome(None, stops)
                request = rest
            else:
                self.history.append(request)
                self.patched += reply.patched
                outputs = inert_outputs(reply.outputs, self.room)
                self.room -= size_of(outputs)
                return Outcome(replace(reply, outputs=outputs), stops)

    def _send(self, request: Request) -> Reply:
        if time.monotonic() > self.deadline:
            raise Ungradable(f"it was still running after {self.limits.notebook_seconds:g} s")
        return self.kernel.run(request)

    def _restart(self) -> None:
        while True:
            self.stack.close()
            self.kernel = self.stack.enter_context(self.launcher.kernel(self.limits))
            for position, request in enumerate(self.history):
                try:
                    self._send(request)
                except Stopped as stop:
                    self.history[position : position + 1] = filter(None, [_without(request, stop)])
                    break
            else:
                return


def _without(request: Request, stop: Stopped) -> Request | None:
    """The cell less the statement that was stopped; None for a test, which is whole or nothing."""
    if request.test or stop.line is None or stop.line in request.skip:
        return None
    return replace(request, skip=(*request.skip, stop.line))

"""Running a plan: once from the top, and then again for the failures that other cells may have caused."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace

from .hindsight import Spoilers
from .kernels.client import Reply
from .kernels.launch import Launcher
from .kernels.limits import Limits
from .kernels.protocol import Request
from .planning import Encore, Exercise, Plan, Step
from .session import Outcome, Session
from .submitted import Ungradable


@dataclass(frozen=True)
class Run:
    outcomes: dict[int, Outcome] = field(default_factory=dict)  # by the index of the piece; code that was run only
    encores: list[Encore] = field(default_factory=list)  # those that did better, and whose outcomes therefore stand
    unspoilt: list[str] = field(default_factory=list)  # exercises that did better without their spoilers
    patched: list[str] = field(default_factory=list)  # what the code replaced in the library, at any time

    def passed(self, step: Step) -> bool:
        return self.outcomes[step.index].passed


def execute(plan: Plan, launcher: Launcher, limits: Limits) -> Run:
    """Run every step, in an empty folder. Ungradable if the whole takes too long."""
    run = Run()
    with ExitStack() as stack:
        session = Session(stack, launcher, limits)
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
            for spoilers in () if all(map(run.passed, exercise.tests)) else plan.spoilers(exercise):
                _run_without(spoilers, plan, finished, session)
                if _does_better(exercise, run, session):
                    run.unspoilt.append(exercise.name)
                    break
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


def _does_better(exercise: Exercise, run: Run, session: Session) -> bool:
    """Test it again as things stand. The better attempt counts, and as a whole: no mark comes from a mixture."""
    again = {step.index: session.run(step.request) for step in exercise.tests}
    better = _points(exercise.tests, again) > _points(exercise.tests, run.outcomes)
    if better:
        run.outcomes.update(again)
    return better


def _run_without(spoilers: Spoilers, plan: Plan, finished: dict[str, Request], session: Session) -> None:
    session.start_afresh()
    for step in plan.steps:
        request = finished.get(step.request.label)
        if request and not request.test and step.index <= spoilers.last:
            session.run(replace(request, skip=(*request.skip, *spoilers.lines.get(step.index, ()))))


def _in_the_open(
    plan: Plan, run: Run, finished: dict[str, Request], session: Session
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

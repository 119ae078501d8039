"""What to send to the kernel for each cell of a rebuilt notebook."""

import builtins
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ..cells import Cell, exercise_of, is_answer, is_given, is_test, name_of, points_of
from ..sources import bound, bound_by, reachable, statements, used, used_by
from .answers import asked_for
from .hindsight import Spoilers, find_spoilers
from .kernels.protocol import Request
from .matching import Match


@dataclass(frozen=True)
class Step:
    index: int  # of the piece
    name: str | None
    request: Request
    students: bool = False  # the student wrote it
    points: float = 0.0
    released: Request | None = None  # the test as students have it, if part of it is hidden


@dataclass(frozen=True)
class Exercise:
    """An attempted exercise that has tests."""

    name: str
    asked: frozenset[str]
    answers: tuple[Step, ...]
    tests: tuple[Step, ...]


@dataclass(frozen=True)
class Encore:
    """An exercise to test again at the end if it fails in its place, because later cells bear on it.

    Students run cells in any order. A corrected function, a helper or an import may stand below the test that they
    saw pass.
    """

    exercise: Exercise
    redefined: bool  # the answer, or something that it uses, is defined both above and below its test


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    exercises: tuple[Exercise, ...]
    encores: tuple[Encore, ...]

    @property
    def tests(self) -> dict[str, Step]:
        return {str(step.name): step for step in self.steps if step.request.test}

    def spoilers(self, exercise: Exercise) -> list[Spoilers]:
        cells = {step.index: step.request.source for step in self.steps if not step.request.test}
        theirs = {step.index for step in self.steps if step.students}
        answers = {step.index for step in exercise.answers}
        return find_spoilers(cells, theirs, answers, exercise.asked, exercise.tests[-1].index)


class Planner:
    """Made once for an assignment.

    `cells` are the master's, with hidden tests, and `release` the students' version of each; for a run of the visible
    tests alone they are the same. `answered` are names, besides the functions asked for, that answers are to set.
    """

    def __init__(self, cells: Sequence[Cell], release: Sequence[Cell], answered: Collection[str] = ()) -> None:
        code = {name_of(cell): cell for cell in cells if cell["cell_type"] == "code"}
        self.asked = {name: asked_for(cell) for name, cell in code.items() if is_answer(cell)}
        self.points = {name: points_of(cell) for name, cell in code.items() if is_test(cell)}
        self.reads = {name: used(code[name]["source"]) for name in self.points}
        theirs = frozenset(answered).union(*self.asked.values())
        released = {name_of(cell): cell["source"] for cell in release}
        # What a test binds for itself, it need not borrow.
        needs = {name: self.reads[name] - theirs - _bound_first(code[name]["source"]) for name in self.points}
        needed = frozenset().union(*needs.values())

        self.requests, self.released = {}, {}
        provided = set(dir(builtins))
        for name, cell in code.items():
            source = cell["source"]
            if not (is_test(cell) or is_given(cell)):
                continue
            hidden = _lines_left_out(source, released[name])
            self.requests[name] = Request(
                source,
                f"<cell {name}>",
                test=is_test(cell),
                keep=tuple(bound(source) & needed),
                borrow=tuple(provided.intersection(needs.get(name, ()))),
                hidden=hidden,
                private=tuple(bound_by(each for each in statements(source) or () if each.lineno in hidden)),
            )
            if hidden:
                self.released[name] = replace(self.requests[name], source=released[name], hidden=(), private=())
            provided |= bound(source)

    def plan(self, match: Match) -> Plan:
        steps = []
        for index, piece in enumerate(match.pieces):
            if piece.name in self.requests:
                points, released = self.points.get(piece.name, 0), self.released.get(piece.name)
                steps.append(Step(index, piece.name, self.requests[piece.name], points=points, released=released))
            elif piece.kind == "code" and piece.source is not None:
                steps.append(Step(index, piece.name, Request(piece.source, f"<cell {piece.name or index + 1}>"), True))
        attempted = dict.fromkeys(exercise_of(name) for name in match.answers if name in self.asked)
        exercises = tuple(filter(None, (self._exercise(name, steps) for name in attempted)))
        encores = (_encore(exercise, steps) for exercise in exercises)
        return Plan(tuple(steps), exercises, tuple(filter(None, encores)))

    def _exercise(self, name: str, steps: list[Step]) -> Exercise | None:
        own = [step for step in steps if step.name and exercise_of(step.name) == name]
        tests = tuple(step for step in own if step.request.test)
        answers = tuple(step for step in own if step.students)
        asked = frozenset().union(*(self.asked[str(step.name)] for step in answers))
        return Exercise(name, asked, answers, tests) if tests else None


def _encore(exercise: Exercise, steps: list[Step]) -> Encore | None:
    sources = [step.request.source for step in steps if step.students]
    theirs = [(step.index > exercise.tests[0].index, bound(step.request.source)) for step in steps if step.students]
    earlier = {name for below, names in theirs if not below for name in names}
    later = {name for below, names in theirs if below for name in names}
    needs = reachable(exercise.asked, [(bound(source), used(source)) for source in sources])
    return Encore(exercise, bool(needs & earlier & later)) if needs & later else None


def _bound_first(source: str) -> frozenset[str]:
    """The names that a cell binds before it could read them."""
    first: set[str] = set()
    read: set[str] = set()
    for statement in statements(source) or ():
        read |= used_by([statement])
        first |= bound_by([statement]) - read
    return frozenset(first)


def _lines_left_out(source: str, released: str) -> tuple[int, ...]:
    """The numbers of the lines that students are not given. A visible line with a hidden twin counts as hidden."""
    lines, shown = source.split("\n"), Counter(released.split("\n"))
    ours = Counter(lines)
    return tuple(number for number, line in enumerate(lines, 1) if ours[line] > shown[line])

"""The class page: how the marks are spread, how each exercise went, and what to teach again."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from ...checks.mistakes import MISTAKES
from ..files import write_together
from ..grading.results import Result, Status
from .feedback import OUTCOMES, Outcome, outcome
from .pages import Outline, render

CLASS_PAGE = "class.html"
BINS = 10


@dataclass(frozen=True)
class Spread:
    """Scores out of `maximum`, counted in ten equal bins; the last also holds full marks and above."""

    final: bool  # totals; otherwise the automatic marks alone, which compare fairly while marking goes on
    maximum: float
    scores: list[float]

    @property
    def bins(self) -> list[int]:
        counts = Counter(min(int(round(BINS * score / self.maximum, 9)), BINS - 1) for score in self.scores)
        return [counts[index] for index in range(BINS)]

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)


@dataclass(frozen=True)
class CommonMistake:
    title: str
    lesson: str
    students: int
    exercises: list[str]


class ClassPicture:
    """Tallies results one at a time, so that a large class is never held in memory."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.statuses: Counter[Status] = Counter()
        self.late = 0
        self.outcomes: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
        self.points: dict[str, float] = {}
        self.looks: list[tuple[str, str, list[str]]] = []  # student, status, reasons
        self._totals: list[float] = []
        self._automatic: list[float] = []
        self._automatic_maximum = 0.0
        self._students_by_mistake: Counter[str] = Counter()
        self._exercises_by_mistake: defaultdict[str, set[str]] = defaultdict(set)
        self._lessons_by_mistake: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, result: Result) -> None:
        self.statuses[result.status] += 1
        self.late += result.late
        if result.status is not Status.GRADED or result.flags:
            reasons = [*filter(None, [result.reason]), *result.flags]
            self.looks.append((result.student or result.name, result.status.value, reasons))
        if result.status is not Status.GRADED:
            return
        if result.total is not None:
            self._totals.append(result.total)
        tests = [mark for mark in result.marks if not mark.written]
        self._automatic.append(sum(mark.score or 0.0 for mark in tests))
        self._automatic_maximum = sum(mark.max_score for mark in tests)
        made = set()
        for exercise in result.exercises:
            self.outcomes[exercise.name][outcome(exercise)] += 1
            self.points[exercise.name] = exercise.max_score
            for finding in (finding for mark in exercise.marks for finding in mark.findings):
                if (name := finding.mistake or "") in MISTAKES:
                    made.add(name)
                    self._exercises_by_mistake[name].add(exercise.name)
                    self._lessons_by_mistake[name].update(filter(None, [finding.lesson]))
        self._students_by_mistake.update(made)  # a mistake repeated in three exercises is still one student's

    @property
    def graded(self) -> int:
        return self.statuses[Status.GRADED]

    @property
    def awaiting_marks(self) -> int:
        return self.graded - len(self._totals)

    @property
    def spread(self) -> Spread | None:
        if self.awaiting_marks:
            spread = Spread(False, self._automatic_maximum, self._automatic)
        else:
            spread = Spread(True, self.outline.points, self._totals)
        return spread if spread.scores and spread.maximum else None

    @property
    def mistakes(self) -> list[CommonMistake]:
        """The named mistakes, the most common first."""
        return [
            CommonMistake(
                MISTAKES[name].title,
                self._lesson(name),
                students,
                [exercise for exercise in self.outline.exercises if exercise in self._exercises_by_mistake[name]],
            )
            for name, students in sorted(self._students_by_mistake.items(), key=lambda item: (-item[1], item[0]))
        ]

    def _lesson(self, mistake: str) -> str:
        """Where the checker sent most students: the same slip in a neuron and in a network is taught in two places."""
        lessons = self._lessons_by_mistake[mistake]
        return max(lessons, key=lessons.__getitem__, default=str(MISTAKES[mistake].lesson))

    def page(self) -> str:
        return render("class.html", picture=self, outline=self.outline, Status=Status, OUTCOMES=OUTCOMES)

    def write(self, folder: Path) -> Path:
        write_together({folder / CLASS_PAGE: self.page().encode()})
        return folder / CLASS_PAGE

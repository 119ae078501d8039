"""One submission from its files to the gradebook, in three stages, so that the slow one can run in other threads."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from ..cells import exercise_of, name_of
from ..files import write_together
from ..folder import Course, CourseError
from ..lms.origins import origin
from ..places import Places
from .choosing import Choice, choose
from .execution import Run, execute
from .gradebook import enter
from .kernels.launch import Launcher
from .marking import mark, unmarked
from .master import Master
from .matching import match_cells
from .planning import Plan, Planner
from .record import Record, read_record, record_bytes
from .showing import graded_notebook
from .submitted import SubmittedCell, Ungradable


@dataclass(frozen=True)
class Job:
    places: Places
    digest: str
    files: Sequence[Path]
    work: tuple[Choice, Plan] | Ungradable


class Grader:
    def __init__(self, course: Course, master: Master, gradebook: Gradebook) -> None:
        self.course, self.master, self.gradebook = course, master, gradebook
        self.planner = Planner(master.blank.cells, master.release.cells, master.answered)
        lessons = {path.stem for path in (course.root / "notebooks").glob("*.ipynb")}
        self.other_notebooks = lessons | set(course.assignments()) - {master.name}

    def rehearse(self, launcher: Launcher) -> None:
        """Grade the model answers. A test that they fail is at fault, and would take marks from every right answer."""
        cells = [
            SubmittedCell(cell.cell_type, self.master.models.get(name_of(cell), cell.source), (name_of(cell),))
            for cell in self.master.release.cells
        ]
        match = match_cells(cells, self.master.release.cells)
        plan, unsolved = self.planner.plan(match), self.master.models.keys() - match.answers.keys()
        try:
            run = execute(plan, launcher, self.master.limits)
        except Ungradable as reason:
            raise CourseError(f"Nothing was graded, since the master itself could not be: {reason}.") from reason
        tests = (step for name, step in plan.tests.items() if step.points and exercise_of(name) not in unsolved)
        failed = [step for step in tests if not run.passed(step)]
        if listed := "".join(f"\n  - {step.name}: {run.outcomes[step.index].why[:300]}" for step in failed):
            master = self.course.master(self.master.name)
            raise CourseError(f"Nothing was graded. The model answers in {master} fail its own tests:{listed}")

    def prepare(self, places: Places, files: Sequence[Path]) -> Job:
        """Choose among `files`, and rebuild the notebook."""
        digest = places.digest(files)  # first, so that a file that is replaced meanwhile reads as changed
        try:
            with _contained():
                choice = choose(places.submitted, files, self.master.release.cells, self.other_notebooks)
                return Job(places, digest, files, (choice, self.planner.plan(choice.match)))
        except Ungradable as reason:
            return Job(places, digest, files, reason)

    def run(self, job: Job, launcher: Launcher) -> Run | Ungradable:
        """Run it. This alone may be called from any thread."""
        if isinstance(job.work, Ungradable):
            return job.work
        try:
            with _contained():
                return execute(job.work[1], launcher, self.master.limits)
        except Ungradable as reason:
            return reason

    def _mark(self, job: Job, run: Run | Ungradable) -> tuple[Record, NotebookNode]:
        try:
            if isinstance(run, Ungradable) or isinstance(job.work, Ungradable):
                raise Ungradable(str(run))
            choice, plan = job.work
            with _contained():
                record = mark(self.master, job.digest, choice, plan, run, job.files)
                return record, graded_notebook(self.master, record, choice.match, run)
        except Ungradable as reason:
            record = unmarked(self.master, job.digest, str(reason))
            return record, graded_notebook(self.master, record)

    def finish(self, job: Job, run: Run | Ungradable) -> tuple[Record, NotebookNode]:
        """Mark it, and save. The record goes last: a kill before that leaves the submission to be graded again."""
        record, notebook = self._mark(job, run)
        places = job.places
        shutil.rmtree(places.feedback, ignore_errors=True)  # it shows the old marks
        write_together({places.autograded: json.dumps(notebook).encode()})  # nbformat would take longer than marking
        sender = origin(self.course, self.master.name, places.student)
        name = sender.name if sender else None
        enter(self.gradebook, self.master.name, places.student, name, record, read_record(places.record))
        write_together({places.record: record_bytes(record)})
        return record, notebook


@contextmanager
def _contained() -> Iterator[None]:
    """Whatever one submission provokes, the rest of the class is graded. A fault of the computer stops the run."""
    try:
        yield
    except (Ungradable, CourseError, OSError):
        raise
    except Exception as error:
        raise Ungradable(f"the grader failed on it, with {error!r:.200}") from error

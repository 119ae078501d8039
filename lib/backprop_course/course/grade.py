"""`backprop grade`: grade whatever is new or has changed, and say who needs a look."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from .folder import Course, CourseError
from .grading.execution import Run
from .grading.gradebook import open_gradebook, register
from .grading.grader import Grader, Job
from .grading.kernels.launch import Launcher, launcher_for
from .grading.lateness import save_lateness
from .grading.master import load_master
from .grading.record import read_record
from .grading.results import read_results, why_stale
from .grading.settings import Grading
from .grading.submitted import Ungradable
from .lms.intake import import_download
from .places import Places, students_who_handed_in
from .reports.class_page import ClassPicture
from .reports.pages import outline_of
from .reports.summary import Summary
from .wording import printable

INTERRUPTED = 130
MOST_JOBS = 8  # by default; each may use all of the memory that one submission is allowed


def grade(
    course: Course,
    assignment: str,
    download: Path | None = None,
    *,
    trust_submissions: bool = False,
    jobs: int | None = None,
    force: bool = False,
    students: list[str] | None = None,
) -> int:
    """Grade `students`, or everyone. `force` grades again even what has not changed."""
    course.master(assignment)
    trusted = trust_submissions or Grading(config=course.config).trust_submissions
    with ExitStack() as stack:
        launcher = stack.enter_context(launcher_for(course.root, trusted))  # first, since it may refuse
        stack.enter_context(_alone(course, assignment))
        master = load_master(course, assignment)
        for note in import_download(course, assignment, download) if download else ():
            print(printable(note))
        everyone = [Places(course, assignment, student) for student in _chosen(course, assignment, students)]
        gradebook = stack.enter_context(open_gradebook(course))
        grader = Grader(course, master, gradebook)
        register(gradebook, master, discard=force)
        waiting = [each for each in everyone if force or why_stale(gradebook, master, each, read_record(each.record))]
        if trusted and waiting:
            print("Submitted code is running unconfined, with all of your own rights.")
        try:
            if waiting:
                grader.rehearse(launcher)
            _grade_all(grader, waiting, launcher, jobs or _processors())
        except KeyboardInterrupt:
            print("Interrupted. What was finished is saved; the same command does the rest.")
            return INTERRUPTED

        summary = Summary(assignment, graded_now=len(waiting), unchanged=len(everyone) - len(waiting))
        picture = ClassPicture(outline_of(master))
        for result in read_results(course, load_master(course, assignment)):  # it may have been edited meanwhile
            picture.add(result)
            if not students or result.student in students:
                save_lateness(gradebook, Places(course, assignment, result.student), result.late_penalty)
                summary.add(result)
    print(summary.text(picture.write(course.exports(assignment))))
    return 0


@contextmanager
def _alone(course: Course, assignment: str) -> Iterator[None]:
    lock = FileLock(course.root / course.directory.autograded_directory / f".{assignment}.lock", blocking=False)
    try:
        held = lock.acquire()
    except Timeout:
        raise CourseError(f"Another `backprop grade {assignment}` is running in this course.") from None
    with held:
        yield


def _chosen(course: Course, assignment: str, students: list[str] | None) -> list[str]:
    handed_in = students_who_handed_in(course, assignment)
    if not handed_in:
        folder = Places(course, assignment, "STUDENT").submitted
        raise CourseError(f"Nothing has been handed in. Name the LMS's download, or put each notebook in {folder}.")
    if unknown := sorted(set(students or ()) - set(handed_in)):
        raise CourseError(f"No {assignment} was handed in by {', '.join(unknown)}. The ids are submitted/'s folders.")
    return sorted(set(students or handed_in))


def _processors() -> int:
    return min(MOST_JOBS, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def _grade_all(grader: Grader, waiting: list[Places], launcher: Launcher, jobs: int) -> None:
    """Keep `jobs` kernels busy, with only a few submissions in memory at a time."""
    running: dict[Future[Run | Ungradable], Job] = {}
    queue = waiting[::-1]
    bar = tqdm(total=len(waiting), desc="Grading", unit=" submissions", leave=False, disable=None if waiting else True)
    with bar, ThreadPoolExecutor(jobs) as pool:
        try:
            while queue or running:
                while queue and len(running) < 2 * jobs:
                    places = queue.pop()
                    job = grader.prepare(places, places.files())
                    running[pool.submit(grader.run, job, launcher)] = job
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    grader.finish(running.pop(future), future.result())
                    bar.update()
        finally:
            launcher.close()  # or, after an interrupt, the pool would wait for every kernel to finish

"""Intake and export of ps2_backprop for 60 and 600 students, beside nbgrader's own commands for the same jobs.

Each class is really graded first, which is not timed here and takes most of the run. Every time includes
starting Python and importing nbgrader, which is nearly all of an intake.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "examples"))

import sample_class  # noqa: E402
from sample_class import ASSIGNMENT, CLASS  # noqa: E402

from backprop_course.course.folder import Course  # noqa: E402
from backprop_course.course.grading.gradebook import open_gradebook  # noqa: E402

# The part of `backprop grade` that unpacks a download, with that command's start-up.
INTAKE = f"""
from pathlib import Path
from backprop_course.course.environment import skip_iri_grammar
skip_iri_grammar()
from backprop_course.course.folder import Course
from backprop_course.course.lms.intake import import_download
import_download(Course(Path.cwd()), {ASSIGNMENT!r}, Path("submissions.zip"))
"""
STOCK_SETTINGS = r"""
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "assignments"
c.FileNameCollectorPlugin.named_regexp = r".*_(?P<student_id>\d+)_\d+_(?P<file_id>.*)"
"""


def measure(folder: Path, *arguments: str) -> tuple[float, float]:
    """Wall seconds and peak MB of a Python command, start-up included."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([sys.executable, *arguments], cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{arguments} failed:\n{log.read().decode()[-2000:]}")
    return time.perf_counter() - start, peak / 1e6


def make_class(folder: Path, size: int) -> Course:
    """The sample class over and over, with a comment that makes each student's code their own."""
    course = sample_class.make_course(Course(ROOT), folder)
    ordinary = [student for student in CLASS["students"] if not student.keys() & {"mishap", "file"}]
    students = [s | {"remark": f"Student {n}"} for n, s in zip(range(size), itertools.cycle(ordinary))]
    sample_class.write_download(course, students, folder / "submissions.zip")
    sample_class.write_gradebook(students, folder / "canvas.csv")
    return course


def mark_everything(course: Course) -> None:
    with open_gradebook(course) as gradebook:
        for submission in gradebook.notebook_submissions(ASSIGNMENT, ASSIGNMENT):
            for grade in submission.grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = 3, False
        gradebook.db.commit()


def ours(course: Course) -> dict[str, tuple[float, float]]:
    times = {job: measure(course.root, "-c", INTAKE) for job in ("Intake", "Intake again")}
    trust = [] if sys.platform == "linux" else ["--trust-submissions"]
    measure(course.root, "-m", "backprop_course", "grade", ASSIGNMENT, *trust)
    mark_everything(course)
    export = ("-m", "backprop_course", "export", ASSIGNMENT, "--gradebook", "canvas.csv")
    return times | {"Export": measure(course.root, *export)}


def stock(course: Course) -> dict[str, tuple[float, float]]:
    """`zip_collect`; then `export` and `generate_feedback`, which between them do less than our export."""
    (course.root / "nbgrader_config.py").write_text(STOCK_SETTINGS, encoding="utf-8")
    archive = course.root / "downloaded" / ASSIGNMENT / "archive"
    archive.mkdir(parents=True)
    (course.root / "submissions.zip").rename(archive / "submissions.zip")
    intake = measure(
        course.root, "-m", "nbgrader", "zip_collect", ASSIGNMENT, "--CourseDirectory.submitted_directory=in"
    )
    assert len(list(course.root.glob("in/*/*/*.ipynb"))) == len(list(course.root.glob("submitted/*/*/*.ipynb")))
    table = measure(course.root, "-m", "nbgrader", "export")
    pages = measure(course.root, "-m", "nbgrader", "generate_feedback", ASSIGNMENT)
    return {"Intake": intake, "Export": (table[0] + pages[0], max(table[1], pages[1]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[60, 600], help="nbgrader runs on the first only")
    sizes = parser.parse_args().sizes
    print("| Job | Students | Time | Peak memory | Stock nbgrader | Ratio |\n|---|--:|--:|--:|--:|--:|")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            course = make_class(Path(folder), size)
            own = ours(course)
            theirs = stock(course) if size == sizes[0] else {}
        for job, (seconds, megabytes) in own.items():
            peer = f"{theirs[job][0]:.1f} s | {theirs[job][0] / seconds:.1f}×" if job in theirs else "– | –"
            print(f"| {job} | {size} | {seconds:.1f} s | {megabytes:.0f} MB | {peer} |", flush=True)


if __name__ == "__main__":
    main()

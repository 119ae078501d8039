"""nbgrader's own commands, under the course's nbgrader_config.py."""

import csv
import sys

import pytest

from backprop_course.course.grading.results import Status
from tests.grading.classroom import PS, SECRET, WRONG_DOUBLE, Classroom
from tests.support.course import run

FILE = f"{PS}.ipynb"


def nbgrader(*arguments, cwd):
    done = run("nbgrader", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "my coursé")  # nbgrader's own globs can't take brackets


def test_plain_autograde_repairs_confines_and_scores_on_a_fresh_clone(room):
    peek = f"def double(v):\n    open({str(room.course.master(PS))!r})\n    return 2 * v"
    room.hand_in(
        "messy", {FILE: b"\xef\xbb\xbf" + room.solved().paste("double", "double").delete("setup").strip().bytes()}
    )
    room.hand_in("peeks", room.solved().set("double", peek))
    room.hand_in("damaged", {FILE: "{"})
    room.hand_in("two_files", {FILE: room.blank(), "ps1 (1).ipynb": room.solved()})
    log = nbgrader("autograde", PS, cwd=room.root)
    assert "damaged could not be graded" in log
    assert "Missing, and put back: `setup`" in log

    nbgrader("export", cwd=room.root)
    with (room.root / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert (scores["messy"], scores["peeks"]) == (10, 8)

    results = room.results()
    assert (results["messy"].status, results["messy"].score_so_far) == (Status.GRADED, 10)
    assert results["two_files"].status is Status.NOT_GRADED_YET  # nbgrader saw only the blank one

    room.mark("messy", "why", 2)
    nbgrader("autograde", PS, "--force", "--student", "messy", cwd=room.root)
    assert room.results()["messy"].total == 12
    assert room.grade()["two_files"].score_so_far == 10


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not work on Windows")
def test_from_release_to_feedback_through_the_exchange(room, tmp_path):
    (tmp_path / "exchange").mkdir(mode=0o777)
    shared = f"c.CourseDirectory.course_id = 'bp'\nc.Exchange.root = {str(tmp_path / 'exchange')!r}\n"
    shared += f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    room.configure(shared)
    home = tmp_path / "student"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(shared, encoding="utf-8")

    nbgrader("generate_assignment", PS, cwd=room.root)
    nbgrader("release_assignment", PS, cwd=room.root)
    nbgrader("fetch_assignment", PS, cwd=home)
    assert SECRET not in (home / PS / FILE).read_text(encoding="utf-8")
    (home / PS / FILE).write_bytes(room.solved().set("double", WRONG_DOUBLE).bytes())
    nbgrader("submit", PS, cwd=home)
    nbgrader("collect", PS, cwd=room.root)

    (result,) = room.grade().values()
    assert (result.score_so_far, result.notes) == (8, ())
    room.mark(result.student, "why", 2, "Well put.")
    assert "Skipping existing" in nbgrader("autograde", PS, cwd=room.root)
    nbgrader("generate_feedback", PS, cwd=room.root)
    nbgrader("release_feedback", PS, cwd=room.root)
    nbgrader("fetch_feedback", PS, cwd=home)
    (page,) = (home / PS / "feedback").glob("*/*.html")
    assert "Well put." in page.read_text(encoding="utf-8")
    assert SECRET not in page.read_text(encoding="utf-8")

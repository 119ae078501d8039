"""A term's life: marks by hand, corrected tests, resubmissions, due dates, interrupts and kills."""

import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from backprop_course.course.folder import CourseError
from backprop_course.course.grade import grade
from backprop_course.course.grading.gradebook import open_gradebook
from backprop_course.course.grading.master import load_master
from backprop_course.course.grading.results import Status
from backprop_course.course.stamp import stamp
from tests.grading.classroom import PS, WRONG_DOUBLE, Classroom, Work, master, ours
from tests.support.course import ROOT, run


def stored(room, student):
    """The score as nbgrader itself would export it."""
    with open_gradebook(room.course) as gradebook:
        submission = gradebook.find_submission(PS, student)
        return submission.score - submission.late_submission_penalty


def test_a_corrected_master_regrades_and_keeps_manual_marks(room, capsys):
    room.hand_in("ada", room.solved())
    room.hand_in("bo", room.solved().set("double", WRONG_DOUBLE))
    room.grade()
    room.mark("ada", "why", 1.5, "Nearly.")
    room.mark("bo", "why", 2)
    room.mark("bo", "backprop-test", 4)
    assert [result.total for result in room.results().values()] == [11.5, 9]

    corrected = master()
    cells = {cell.id: cell for cell in corrected.cells}
    cells["double-test"].source = "assert double(1) == 3"
    cells["double"].source = cells["double"].source.replace("2 * v", "3 * v")
    corrected.cells.remove(cells["squash-test"])
    corrected.cells.append(ours("double-more", "assert double(0) == 0", points=1))
    room.set_master(corrected)
    assert {(result.status, result.total) for result in room.results().values()} == {(Status.NOT_GRADED_YET, None)}

    results = room.grade()
    assert (results["ada"].total, results["bo"].total) == (0 + 1 + 5 + 1.5, 2 + 1 + 4 + 2)
    assert (stored(room, "ada"), results["ada"].max_score) == (7.5, 10)
    assert results["ada"].exercises[-1].comment == "Nearly."
    room.grade()
    assert "0 done now, 2 unchanged" in capsys.readouterr().out

    corrected.cells.remove(cells["why"])
    room.set_master(corrected)
    with pytest.raises(CourseError, match="no longer has why"):
        room.grade()
    assert stored(room, "ada") == 7.5
    assert room.grade(force=True)["ada"].total == 6


def test_a_test_that_the_model_answer_fails_takes_nobodys_marks(tmp_path):
    room = Classroom(tmp_path)  # nbgrader's own commands can't have brackets in the path
    room.hand_in("ada", room.solved())
    room.grade()
    mistyped = master()
    test = next(cell for cell in mistyped.cells if cell.id == "backprop-test")
    test.source = test.source.replace('"backprop", backprop, seed', '"backprob", backprop, seed')
    test.metadata.nbgrader.grade_id = "any_name"
    room.set_master(mistyped)
    with pytest.raises(CourseError, match="any_name: ValueError: exercise must be one of"):
        room.grade()
    said = run("nbgrader", "autograde", PS, "--force", cwd=room.root).stdout
    assert "fail its own tests" in said
    assert "Traceback" not in said
    assert room.autograded("ada")
    assert room.results()["ada"].status is Status.NOT_GRADED_YET


@pytest.mark.parametrize("change", ["seen.append(1)", "for v in [1]:\n    add(seen, v)"])
def test_an_answer_may_change_given_data_in_place(room, change):
    notebook = master()
    notebook.cells += [
        ours("given", "seen = []\n\ndef add(items, v):\n    items.append(v)"),
        ours("fill", change, solution=True),
        ours("fill-test", "assert seen == [1]", points=1),
        ours("fill-reminder", "assert False", points=0),
    ]
    room.set_master(notebook)
    room.hand_in("ada", Work(load_master(room.course, PS).release).set("fill", change))
    assert room.grade()["ada"].score_so_far == 11


def test_a_library_other_than_the_courses_own_does_not_grade(room):
    room.hand_in("ada", room.solved())
    shutil.copytree(ROOT / "lib", room.root / "lib")
    assert room.grade()["ada"].score_so_far == 10
    (room.root / "lib/backprop_course/checks/exercises/mine.py").touch()
    with pytest.raises(CourseError, match="differs from the library that students get"):
        room.grade()


def test_an_exercise_that_a_student_was_never_given_waits_for_a_mark(room):
    room.hand_in("ada", room.solved().delete("double-task", "double", "double-test").set("why", ""))
    stamp(room.release)  # bo's notebook shows that it did have the exercise
    room.hand_in("bo", room.solved().delete("double-task", "double", "double-test").set("why", ""))
    ada, bo = room.grade().values()
    assert (ada.total, ada.unmarked, bo.total) == (None, ("double-test",), 8)
    assert "`double` is not in the notebook" in ada.flags[0]
    room.mark("ada", "double-test", 2)
    assert room.grade(force=True)["ada"].total == 10


def test_a_resubmission_replaces_the_score_and_reopens_only_what_changed(room):
    for student in ("same", "reworded", "broken"):
        room.hand_in(student, room.solved().set("double", WRONG_DOUBLE))
    room.grade()
    for student in ("same", "reworded", "broken"):
        room.mark(student, "why", 2)
    old_feedback = room.root / "feedback" / "same" / PS
    old_feedback.mkdir(parents=True)

    room.hand_in("same", room.solved())
    room.hand_in("reworded", room.solved().set("why", "Something else."))
    room.hand_in("broken", {f"{PS}.ipynb": "{"})
    assert {result.status for result in room.results().values()} == {Status.NOT_GRADED_YET}

    results = room.grade()
    assert results["same"].total == 12
    assert not old_feedback.exists()
    assert (results["reworded"].total, results["reworded"].unmarked, stored(room, "reworded")) == (None, ("why",), 12)
    assert (results["broken"].status, stored(room, "broken")) == (Status.COULD_NOT_BE_GRADED, 2)

    for cell in ("squash-test", "double-test", "backprop-test", "why"):
        room.mark("broken", cell, 1)
    assert room.results()["broken"].total == 4


def test_a_mark_by_hand_needs_no_second_look_where_the_test_agrees(room):
    room.hand_in("ada", {f"{PS}.ipynb": "damaged"})
    room.grade()
    for cell, score in {"squash-test": 3, "double-test": 0, "backprop-test": 5, "why": 2}.items():
        room.mark("ada", cell, score)
    room.hand_in("ada", room.solved())
    assert room.grade()["ada"].unmarked == ("double-test", "why")


def test_a_document_handed_in_later_reopens_a_blank_answer(room):
    work = room.solved().set("why", "")
    room.hand_in("ada", work)
    assert room.grade()["ada"].total == 10
    room.hand_in("ada", {f"{PS}.ipynb": work, "Page 1.JPG": b"a photograph"})
    assert room.grade()["ada"].unmarked == ("why",)


def test_three_results_that_are_not_the_same(room, capsys):
    room.hand_in("zero", room.blank())
    room.hand_in("damaged", {f"{PS}.ipynb": "{", "\x1b[2J.ipynb": "{"})
    with open_gradebook(room.course) as gradebook:
        gradebook.add_student("absent")
    results = room.grade()
    assert [(result.status.value, result.total) for result in results.values()] == [
        ("not handed in", None),
        ("could not be graded", None),
        ("graded", 0),
    ]
    printed = capsys.readouterr().out
    assert "1 graded, 1 not handed in, 1 could not be graded" in printed
    assert "\x1b" not in printed

    (room.root / "gradebook.db").unlink()
    assert room.results()["zero"].status is Status.NOT_GRADED_YET


def test_lateness_comes_from_timestamps_and_follows_extensions(room):
    room.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    with open_gradebook(room.course) as gradebook:
        gradebook.add_assignment(PS, duedate="2020-03-02 17:00:00 UTC")
    stamps = {"early": "2020-03-02 17:30:00 +0100", "late": "2020-03-02 18:00:00 UTC", "odd": "soon"}
    for student, when in stamps.items():
        room.hand_in(student, {f"{PS}.ipynb": room.solved(), "timestamp.txt": when})
    room.hand_in("undated", room.solved())  # its file's date is years past the due date
    room.grade()
    for student in (*stamps, "undated"):
        room.mark(student, "why", 2)

    results = room.grade()
    assert {student: (result.seconds_late, result.total) for student, result in results.items()} == {
        "early": (0, 12),
        "late": (3600, 0),
        "odd": (0, 12),
        "undated": (0, 12),
    }
    assert stored(room, "late") == 0
    assert "lateness is not known" in results["odd"].flags[0]

    with open_gradebook(room.course) as gradebook:
        gradebook.grant_extension(PS, "late", days=1)
    assert room.results()["late"].total == 12
    for student in ("early", "late"):
        (room.root / "feedback" / student / PS).mkdir(parents=True)
    room.grade()
    assert [path.parent.name for path in room.root.glob("feedback/*/*")] == ["early"]  # the other showed the penalty
    assert stored(room, "late") == 12


def test_chosen_students_and_clear_refusals(room):
    with pytest.raises(CourseError, match="Nothing has been handed in"):
        room.grade()
    room.hand_in("ada", room.solved())
    room.hand_in("bo", room.solved())
    with pytest.raises(CourseError, match="by cy"):
        room.grade(students=["cy"])
    assert [result.status for result in room.grade(students=["bo"]).values()] == [Status.NOT_GRADED_YET, Status.GRADED]


def test_a_link_to_the_master_is_not_a_submission(room):
    room.hand_in("ada", {})
    (room.root / "submitted" / "ada" / PS / f"{PS}.ipynb").symlink_to(room.course.master(PS))
    assert room.grade()["ada"].status is Status.COULD_NOT_BE_GRADED


def test_a_submission_past_its_total_time_gets_no_score(room):
    room.configure("c.Grading.notebook_seconds = 5")
    room.hand_in("slow", room.solved().add("setup", "import time\ntime.sleep(5.1)"))
    assert "still running after 5 s" in room.grade()["slow"].reason


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
@pytest.mark.parametrize("blow", ["kill", "interrupt", "kill the fork server"])
def test_after_a_blow_in_mid_run_the_next_run_does_what_is_left(room, blow, capsys, tmp_path, monkeypatch):
    room.configure("c.Grading.cell_seconds = 600")
    room.hand_in("a", room.solved())
    room.hand_in("b", room.solved().add("setup", "import time\nopen('waiting', 'w').close()\ntime.sleep(600)"))
    room.hand_in("c", room.solved())
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    command = [sys.executable, "-m", "backprop_course", "grade", PS, "--jobs", "1"]
    with subprocess.Popen(
        command,
        cwd=room.root,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background job ignores Ctrl-C
    ) as grading:
        try:
            wait_for(
                lambda: list(scratch.glob("*/*/waiting")) and list(room.root.glob("autograded/.records/a/*/*.json"))
            )
            server, *_ = started = psutil.Process(grading.pid).children(recursive=True)
            with pytest.raises(CourseError, match="is running"):
                grade(room.course, PS)
            if blow == "kill the fork server":
                server.kill()
            else:
                grading.send_signal(signal.SIGKILL if blow == "kill" else signal.SIGINT)
            assert grading.wait(120) != 0
        finally:
            grading.kill()
    wait_for(lambda: not any(map(alive, started)))
    assert len(started) == 2
    assert not list(scratch.glob("*/*/waiting"))

    assert [result.status for result in room.results().values()] == [Status.GRADED, *[Status.NOT_GRADED_YET] * 2]
    room.hand_in("b", room.solved())
    assert [result.score_so_far for result in room.grade().values()] == [10, 10, 10]
    assert "2 done now, 1 unchanged" in capsys.readouterr().out

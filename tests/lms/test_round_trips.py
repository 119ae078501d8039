"""Each kind of download through `backprop grade`, with real kernels, and back out through `backprop export`."""

import io
import sys

import nbformat
import pytest

from backprop_course.course.export import export
from backprop_course.course.folder import CourseError
from backprop_course.course.lms.intake import import_download
from tests.lms import quiz
from tests.lms.downloads import CANVAS, MOODLE, read_csv, tree, unzip, write_folder, write_zip, zipped
from tests.lms.quiz import QUIZ, RIGHT, SLOPE_AT_A, mark, work
from tests.support.course import backprop

TRUST = [] if sys.platform == "linux" else ["--trust-submissions"]
CANVAS = CANVAS.replace("ps2_backprop", QUIZ)


@pytest.fixture
def school(tmp_path):
    return quiz.make_course(tmp_path / "my coursé")


def grade(course, download):
    return backprop("grade", QUIZ, download, *TRUST, cwd=course.root, timeout=600).stdout


def exported(course, gradebook=None, status=0):
    path = course.root / "from the LMS.csv"
    path.write_bytes((gradebook or "").encode())
    assert export(course, QUIZ, gradebook=path if gradebook else None, column=None, out=None) == status
    return course.root / "exports" / QUIZ


def columns(path, *names):
    return [tuple(row[name] for name in names) for row in read_csv(path)]


def test_canvas(school, tmp_path, capsys):
    files = {
        "okaforada_4417_901_quiz-1.ipynb": work(school, RIGHT),
        "núñezoharazoë_LATE_4418_902_all.zip": zipped({"a/quiz.ipynb": work(school, SLOPE_AT_A)}),
        "leesam_4419_903_quiz.ipynb": work(school, RIGHT)[:500],
        "leesam_4420_904_quiz.ipynb": work(school, {}),
    }
    grade(school, write_zip(tmp_path / "submissions.zip", files))
    handed_in = tree(school.root / "submitted")
    mark(school, "okaforada-4417", 2.5, "Well put.")

    out = exported(school, CANVAS)
    assert columns(out / "grades.csv", "lms_id", "status", "total", "late", "output_delta", "by_hand", "why") == [
        ("4419", "could not be graded", "", "", "", "", ""),
        ("4420", "graded", "0", "", "0", "0", "0"),
        ("4418", "awaiting marks", "", "late", "0", "2", ""),
        ("4417", "graded", "9.5", "", "5", "2", "2.5"),
        ("4421", "not handed in", "", "", "", "", ""),
    ]
    assert columns(out / "canvas-gradebook.csv", "ID", "quiz (5521)") == [("", "100"), ("4417", "95"), ("4420", "0")]
    printed = capsys.readouterr().out
    assert '"Not final" for 1.' in printed
    for line in ("formgrader: núñezoharazoë-4418", "Could not be graded: leesam-4419", "Not handed in: Quinn, Eve"):
        assert line in printed

    feedback = unzip(out / "canvas-feedback.zip")
    assert len(feedback) == 4
    notebook = nbformat.reads(feedback["okaforada_4417_901_feedback.ipynb"].decode(), as_version=4)
    nbformat.validate(notebook)
    assert "Well put." in notebook.cells[0].outputs[0].data["text/html"]
    page = unzip(io.BytesIO(feedback["núñezoharazoë_4418_902_feedback.zip"]))["feedback.html"].decode()
    assert "Not final" in page
    assert "σ′ taken at a" in page
    assert "not a mark of 0" in unzip(out / "feedback.zip")["leesam-4419.html"].decode()

    mark(school, "núñezoharazoë-4418", 1)
    assert ("4418", "30") in columns(exported(school, CANVAS) / "canvas-gradebook.csv", "ID", "quiz (5521)")
    assert tree(school.root / "submitted") == handed_in

    # A resubmission that has not been graded must not go out with the old mark.
    import_download(school, QUIZ, write_zip(tmp_path / "later.zip", {"okaforada_4417_990_q.ipynb": work(school, {})}))
    assert ("4417",) not in columns(exported(school, CANVAS) / "canvas-gradebook.csv", "ID")
    assert ("4417", "not graded yet") in columns(out / "grades.csv", "lms_id", "status")

    assert not (exported(school) / "canvas-gradebook.csv").exists()


def test_moodle(school, tmp_path):
    files = {
        "Ada Okafor_30871_assignsubmission_file/quiz.ipynb": work(school, RIGHT),
        "Zoë Núñez_30872_assignsubmission_file_quiz (1).ipynb": work(school, SLOPE_AT_A),
    }
    grade(school, write_zip(tmp_path / "ML-Quiz-77.zip", files))
    assert not (exported(school, MOODLE, status=1) / "moodle-gradebook.csv").exists()  # nothing is final yet

    assert not (exported(school) / "moodle-feedback.zip").exists()  # a folder's number may be a group's

    mark(school, "Ada-Okafor-30871", 3)
    mark(school, "Zoë-Núñez-30872", 0.25)
    out = exported(school, MOODLE)
    assert columns(out / "moodle-gradebook.csv", "Identifier", "Grade", "Feedback comments") == [
        ("Participant 30871", "10", ""),
        ("Participant 30872", "2.25", '- See me, Zoë.\n- "Soon".'),
    ]
    assert (
        columns(out / "grades.csv", "status", "late")
        == [("graded", ""), ("graded", "late")] + [("not handed in", "")] * 2
    )
    assert set(unzip(out / "moodle-feedback.zip")) == {
        "Ada Okafor_30871_assignsubmission_file/feedback.html",
        "Zoë Núñez_30872_assignsubmission_file/feedback.html",
    }

    before = tree(out)
    with pytest.raises(CourseError, match="No submission has a row"):
        exported(school, MOODLE.replace("3087", "4087"))
    with pytest.raises(CourseError, match="written over"):
        export(school, QUIZ, gradebook=out / "moodle-gradebook.csv", column=None, out=None)
    assert tree(out) == before


def test_a_plain_folder(school, tmp_path):
    files = {"quiz_aokafor.ipynb": work(school, RIGHT), "=cmd/quiz.ipynb": work(school, {})}
    grade(school, write_folder(tmp_path / "class", files))
    mark(school, "aokafor", 3)
    (tmp_path / "canvas.csv").write_bytes(CANVAS.encode())
    write_folder(tmp_path / "out", {"moodle-gradebook.csv": "the instructor's own"})
    done = backprop("export", QUIZ, "--gradebook", tmp_path / "canvas.csv", "--out", tmp_path / "out", cwd=school.root)
    assert done.returncode == 0, done.stdout
    assert (tmp_path / "out/moodle-gradebook.csv").exists()
    assert "Not put in canvas.csv (no row has this login" in done.stdout
    assert columns(tmp_path / "out/grades.csv", "student", "name", "total") == [
        ("aokafor", "Okafor, Ada", "10"),
        ("cmd", "'=cmd", "0"),
    ]
    assert columns(tmp_path / "out/canvas-gradebook.csv", "ID", "quiz (5521)")[1:] == [("4417", "100")]
    assert set(unzip(tmp_path / "out/feedback.zip")) == {"aokafor.html", "cmd.html"}


def test_export_before_grading_says_what_to_do(school):
    with pytest.raises(CourseError, match="backprop grade quiz"):
        exported(school)

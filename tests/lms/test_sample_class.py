import html
import re
import shutil
import subprocess
import sys

from backprop_course.course.notebooks import read_notebook
from tests.lms.downloads import PS, read_csv, unzip
from tests.support.course import ROOT


def test_the_example_grades_and_exports_and_leaves_the_real_gradebook_alone(course):
    shutil.copytree(ROOT / "examples", course / "examples")
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as settings:
        settings.write(f"\nc.CourseDirectory.db_url = {'sqlite:///' + str(course / 'real.db')!r}\n")
    before = set(course.iterdir())
    command = [sys.executable, "-X", "utf8", "examples/try_grading.py"]
    command += [] if sys.platform == "linux" else ["--trust-submissions"]
    done = subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(course.iterdir()) - before == {course / "exports"}

    out = course / "exports/sample-course/exports" / PS
    rows = {row["lms_id"]: row for row in read_csv(out / "grades.csv")}
    assert [rows[number]["total"] for number in ("1001", "1003", "1011", "1012")] == ["100", "96", "", ""]
    assert [rows[number]["status"] for number in ("1011", "1012")] == ["could not be graded", "not handed in"]
    assert len(read_csv(out / "canvas-gradebook.csv")) == 1 + 10
    assert "σ′ taken at a" in (out / "class.html").read_text(encoding="utf-8")

    # The student who skipped this exercise is shown nothing of its solution, nor of any hidden test or rubric.
    page = html.unescape(re.sub("<.*?>", "", unzip(out / "feedback.zip")["exampleben-1002.html"].decode()))
    master = "\n".join(cell.source for cell in read_notebook(course / "solutions" / PS / f"{PS}.ipynb").cells)
    for secret in ("2 * lam", "right_forward", "seed=", "2780", "distributive law"):
        assert secret in master
        assert secret not in page

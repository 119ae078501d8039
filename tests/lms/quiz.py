"""A ten-point assignment whose secrets are easy to search for, and students' copies of it."""

import copy
import shutil

from nbformat import v4

from backprop_course.course.folder import Course
from backprop_course.course.grading.gradebook import open_gradebook
from backprop_course.course.notebooks import notebook_bytes
from backprop_course.course.release import student_version
from tests.support.course import ROOT

QUIZ = "quiz"
SECRETS = ("HIDDENMARK", "SOLUTIONMARK", "RUBRICMARK", "MODELMARK", "86753", "41.937")

DELTA = "def output_delta(z, a, y, sigma_prime):\n"
RIGHT = {
    "output_delta": DELTA + "    return (a - y) * sigma_prime(z) * 2",
    "by_hand": "def by_hand():\n    return {'z': 41 + 0.5 + 0.437}",
    "why": "Because of the **chain rule**: $\\delta^{(l)}$.",
}
SLOPE_AT_A = RIGHT | {"output_delta": DELTA + "    return 2 * (a - y) * sigma_prime(a)"}


def _cell(make, name, source, *, points=None, answer=False):
    tags = {"grade_id": name, "grade": points is not None, "solution": answer, "locked": not answer, "task": False}
    tags |= {"schema_version": 3} | ({} if points is None else {"points": points})
    return make(source, id=name, metadata={"nbgrader": tags})


def _hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}  # HIDDENMARK\n### END HIDDEN TESTS"


def _solution(body):
    return f"    ### BEGIN SOLUTION\n    {body}  # SOLUTIONMARK\n    ### END SOLUTION"


def make_course(root):
    text, code = v4.new_markdown_cell, v4.new_code_cell
    imports = "from backprop_course.checks import check, check_value\n"
    rubric = "MODELMARK\n=== BEGIN MARK SCHEME ===\nRUBRICMARK\n=== END MARK SCHEME ==="
    cells = [
        _cell(text, "intro", "# A short quiz"),
        _cell(code, "setup", "import numpy as np"),
        _cell(text, "output_delta-task", "### 1. The last δ (5 points)"),
        _cell(code, "output_delta", DELTA + _solution("return 2 * (a - y) * sigma_prime(z)"), answer=True),
        _cell(
            code,
            "output_delta-test",
            f"{imports}check('output_delta', output_delta)\n"
            + _hidden("check('output_delta', output_delta, seed=86753)"),
            points=5,
        ),
        _cell(text, "by_hand-task", "### 2. On paper (2 points, by hand)"),
        _cell(code, "by_hand", "def by_hand():\n" + _solution("return {'z': 41.937}"), answer=True),
        _cell(
            code, "by_hand-z", imports + _hidden("check_value('by_hand', by_hand, {'z': 41.937}, decimals=3)"), points=2
        ),
        _cell(text, "why-task", "### 3. Why? (3 points, written)"),
        _cell(text, "why", f"=== BEGIN SOLUTION ===\n{rubric}\n=== END SOLUTION ===", points=3, answer=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    master = root / "solutions" / QUIZ / f"{QUIZ}.ipynb"
    master.parent.mkdir(parents=True)
    master.write_bytes(notebook_bytes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return Course(root)


def work(course, answers, added=None):
    """The students' version with these answers, and perhaps a cell of their own at the end."""
    notebook = copy.deepcopy(student_version(course, QUIZ))
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    notebook.cells += [v4.new_code_cell(added, id="own")] if added else []
    return notebook_bytes(notebook)


def mark(course, student, score, comment=None):
    """Mark the written answer, as formgrader does."""
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade("why", QUIZ, QUIZ, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment("why", QUIZ, QUIZ, student).manual_comment = comment
        gradebook.db.commit()

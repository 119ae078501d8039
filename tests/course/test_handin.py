"""`backprop check`, with real kernels."""

import re

import nbformat
import pytest

from tests.support.course import backprop, solve

PS2 = "ps2_backprop/ps2_backprop.ipynb"


@pytest.fixture
def path(course):
    return course / "assignments" / PS2


def state(result, exercise):
    return " ".join(re.search(rf"^  {exercise}  (.*)", result.stdout, re.MULTILINE)[1].split())


def test_a_solved_notebook_passes_whatever_it_is_called(course, path):
    solve(path, course / "solutions" / PS2, leave=["paths_explained"])
    renamed = path.with_name("homework (1).ipynb")
    renamed.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    result = backprop("check", renamed, cwd=course)
    assert result.returncode == 0, result.stdout
    assert state(result, "forward") == "passed 6 / 6"
    assert state(result, "network_by_hand") == "form is right ? / 8"
    assert "Written questions without an answer: paths_explained." in result.stdout
    assert "About the notebook" not in result.stdout


def test_a_blank_notebook_fails(course, path):
    result = backprop("check", path, cwd=course)
    assert result.returncode == 1
    assert state(result, "backprop") == "not attempted yet 0 / 8"
    assert "0 of 100 points" in result.stdout


def test_a_mistake_and_damaged_cells_are_reported_and_the_file_is_left_alone(course, path):
    notebook = solve(path, course / "solutions" / PS2)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["bias_gradient"].source = "def bias_gradient(delta):\n    return -delta"
    cells["bias_gradient-test"].source = "pass"
    cells["shapes"].source = "def shapes(:"
    notebook.cells.remove(cells["forward-test"])
    notebook.cells.append(nbformat.v4.new_code_cell("import os\nos._exit(1)"))
    nbformat.write(notebook, path)
    before = path.read_bytes()
    result = backprop("check", path, cwd=course)
    assert result.returncode == 1
    assert state(result, "bias_gradient") == "FAILED 0 / 2"
    assert state(result, "forward") == "passed 6 / 6"
    for said in ("sign", "`forward-test`", "`bias_gradient-test`", "The added cell that starts 'import os"):
        assert said in " ".join(result.stdout.split())
    assert "The only cause may be that it calls your bias_gradient." in result.stdout
    assert re.search(r"Up to \d+ more are yours", result.stdout)
    assert re.search(r"shapes +FAILED.*\n +`shapes` raised SyntaxError", result.stdout)
    assert path.read_bytes() == before


def test_what_will_not_reach_the_grader_does_not_pass_here(course, path):
    notebook = solve(path, course / "solutions" / PS2)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["bias_gradient"].source += "\nfrom not_installed.part import f\nimport cycler, matplotlib.pyplot"
    cells["weight_gradient"].source = "def weight_gradient(d, a):\n    import pytest\n    return np.outer(d, a)"
    cells["paths_explained"].source = "![my working](IMG_1.jpg)"
    nbformat.write(notebook, path)
    result = backprop("check", path, cwd=course)
    assert state(result, "weight_gradient") == "FAILED 0 / 3"
    assert state(result, "bias_gradient") == "passed 2 / 2"
    assert "cycler" not in result.stdout
    for said in ("grading has no `pytest`", "grading has no `not_installed`", "IMG_1.jpg is only linked to"):
        assert said in " ".join(result.stdout.split())


def test_a_notebook_of_another_release_is_not_called_damaged(course, path):
    notebook = solve(path, course / "solutions" / PS2)
    notebook.metadata.backprop_course.release = "an earlier one"
    notebook.cells[0].source += " Reworded."
    nbformat.write(notebook, path)
    result = backprop("check", path, cwd=course)
    assert result.returncode == 0
    assert "another release" in result.stdout
    assert "put back" not in result.stdout


def test_a_students_own_nbgrader_settings_do_not_hide_the_assignments(path, tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'ml'", encoding="utf-8")
    assert "0 of 100 points" in backprop("check", path, cwd=tmp_path).stdout


def test_other_files_get_a_message(course, path):
    path.write_bytes(path.read_bytes()[:999])
    for name, message in [
        (path, "cut off"),
        ("notebooks/01_sgd.ipynb", "none of this"),
        ("no.ipynb", "no file no.ipynb in"),
    ]:
        result = backprop("check", name, cwd=course)
        assert result.returncode == 1
        assert message in result.stdout
        assert "Traceback" not in result.stdout

"""`backprop build`, and the same guards under nbgrader's own commands."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from backprop_course.course.build import build
from backprop_course.course.folder import Course, CourseError
from backprop_course.course.release import student_version
from tests.support.course import ROOT, backprop, run

SOLUTION = "total = sum(v * v for v in values)\n    return total ** 0.5"
HIDDEN = "assert norm([5, 12]) == 13, 'the secret case'"
RUBRIC = "Two points for saying that squaring removes every sign, and no more."


def labelled(cell, name, **roles):
    roles = {"grade": False, "solution": False, "locked": False, "task": False} | roles
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **roles}
    cell.id = name
    return cell


def toy_master():
    answer = f"def norm(values):\n    ### BEGIN SOLUTION\n    {SOLUTION}\n    ### END SOLUTION"
    test = f"assert norm([3, 4]) == 5\n### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS"
    task = f"Why is it never negative?\n=== BEGIN MARK SCHEME ===\n{RUBRIC}\n=== END MARK SCHEME ==="
    cells = [
        labelled(new_markdown_cell("# The solution of a toy problem"), "intro", locked=True),
        labelled(new_code_cell(answer), "norm", solution=True),
        labelled(new_code_cell(test), "norm-test", grade=True, locked=True, points=2),
        labelled(new_markdown_cell(task), "why", task=True, locked=True, points=2),
    ]
    return new_notebook(cells=cells)


def save(course, master, name="toy"):
    (course.root / "solutions" / name).mkdir(parents=True, exist_ok=True)
    nbformat.write(master, course.root / "solutions" / name / f"{name}.ipynb")


def edit(path, index, old, new):
    notebook = nbformat.read(path, 4)
    assert old in notebook.cells[index].source
    notebook.cells[index].source = notebook.cells[index].source.replace(old, new)
    nbformat.write(notebook, path)


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "nbgrader_config.py").write_bytes((ROOT / "nbgrader_config.py").read_bytes())
    course = Course(tmp_path)
    save(course, toy_master())
    assert build(course) == 0
    return course


def test_the_committed_files_are_what_a_fresh_clone_builds(course):
    generated = [*course.glob("assignments/*/*.ipynb"), course / "notebooks/lecture/live.ipynb"]
    for path in generated:
        path.unlink()
    assert backprop("build", "--check", cwd=course).returncode == 1
    assert not any(path.exists() for path in generated)
    assert backprop("build", cwd=course).returncode == 0
    for path in generated:
        assert path.read_bytes() == (ROOT / path.relative_to(course)).read_bytes()
    assert not (course / "gradebook.db").exists()


def test_a_release_holds_no_secret_nor_anything_that_an_editor_saved(toy):
    master = toy_master()
    master.metadata.widgets = {"state": "secret"}
    master.cells[1].outputs = [new_output("stream", text="secret")]
    master.cells[0].attachments = {"secret.png": {"image/png": "AAAA"}}
    save(toy, master)
    assert build(toy, check=True) == 0
    text = toy.release("toy").read_text(encoding="utf-8")
    assert "YOUR CODE HERE" in text
    assert not any(word in text for word in ("secret", "total", "squaring"))


def test_check_notices_a_changed_master_and_an_orphan(toy):
    edit(toy.master("toy"), 0, "toy", "small")
    assert [build(toy, check=True), build(toy), build(toy, check=True)] == [1, 0, 0]
    toy.master("toy").unlink()
    assert build(toy, check=True) == 1


@pytest.mark.parametrize(
    ("index", "old", "new", "message"),
    [
        (2, "BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "misspelled"),
        (2, "HIDDEN TESTS", "HIDEN TESTS", "misspelled"),
        (2, "HIDDEN TESTS", "hidden tests", "misspelled"),
        (2, "N HIDDEN TESTS", "N_HIDDEN_TESTS", "misspelled"),
        (2, "### BEGIN HIDDEN TESTS", "", "no BEGIN HIDDEN TESTS"),
        (1, "### END SOLUTION", "", "no END SOLUTION"),
        (1, "SOLUTION", "SOLTUION", "misspelled"),
        (3, "MARK SCHEME", "RUBRIC", "misspelled"),
        (3, "MARK SCHEME", "MARKING SCHEME", "misspelled"),
        (0, "problem", f"problem\n```python\n{SOLUTION}\n```", "repeats the solution in cell 2"),
        (0, "problem", f"problem\n\n{HIDDEN}", "repeats the hidden test"),
        (0, "problem", f"problem\n\n{RUBRIC}", "repeats the rubric"),
        (2, "assert norm([3", "def norm(v): return math.hypot(*v)\nassert norm([3", "defines norm"),
        (0, "problem", "problem\nBEGIN SOLUTION\nx\nEND SOLUTION", "non-solution cell"),
    ],
)
def test_a_leaking_master_is_refused_and_no_file_changes(toy, index, old, new, message):
    before = toy.release("toy").read_bytes()
    save(toy, toy_master(), "another")
    edit(toy.master("toy"), index, old, new)
    with pytest.raises(CourseError, match=message):
        build(toy)
    assert toy.release("toy").read_bytes() == before
    assert not toy.release("another").exists()


@pytest.mark.parametrize(
    ("source", "test"),
    [("def half(v):\n    return norm(v) / 2", "pass"), ("import math\nhalf = 2", "assert math.isclose(half, 2)")],
)
def test_code_that_may_be_an_answer_is_released_only_as_read_only(toy, source, test):
    master, cell = toy_master(), new_code_cell(source)
    harmless = new_code_cell("import math\nunread = 1")
    master.cells += [cell, harmless, labelled(new_code_cell(test), "half-test", grade=True, points=1)]
    save(toy, master)
    with pytest.raises(CourseError, match="cell 5 gives students half, but has no type"):
        build(toy)
    labelled(cell, "given", locked=True)
    save(toy, master)
    assert build(toy) == 0


def test_points_that_the_text_misstates_are_noted(toy, capsys):
    master = toy_master()
    master.cells[0].source += "\n\n**4 points · a minute**"
    master.cells.insert(1, labelled(new_markdown_cell("### 1. A norm (3 points)"), "norm-task", locked=True))
    save(toy, master)
    assert build(toy) == 0
    assert re.findall("Note: (.*)", capsys.readouterr().out) == ["`norm-task` says 3 points, but the cells give 2."]


def test_a_file_beside_a_master_is_refused(toy):
    (toy.master("toy").parent / "answers.txt").touch()
    with pytest.raises(CourseError, match=r"answers\.txt lies beside the master"):
        student_version(toy, "toy")


def test_work_in_a_release_is_never_replaced(toy):
    edit(toy.release("toy"), 1, "raise NotImplementedError()", "return 5")
    work = toy.release("toy").read_bytes()
    assert [build(toy), build(toy, check=True)] == [0, 1]
    edit(toy.master("toy"), 0, "toy", "small")
    assert build(toy) == 1
    assert toy.release("toy").read_bytes() == work
    toy.release("toy").write_bytes(work[:200])
    assert build(toy) == 1
    assert toy.release("toy").read_bytes() == work[:200]


def test_nbgraders_own_commands_are_guarded_too(toy, tmp_path_factory):
    exchange = tmp_path_factory.mktemp("exchange")
    release = ("release_assignment", "toy", "--course=c", f"--Exchange.root={exchange}", "--force")
    assert run("nbgrader", "generate_assignment", "toy", "--force", cwd=toy.root).returncode == 0
    assert run("nbgrader", *release, cwd=toy.root).returncode == 0

    edit(toy.release("toy"), 1, "raise NotImplementedError()", "return 5")
    assert "Someone has worked in" in run("nbgrader", *release, cwd=toy.root).stdout
    assert "return 5" not in (exchange / "c/outbound/toy/toy.ipynb").read_text(encoding="utf-8")

    edit(toy.master("toy"), 2, "HIDDEN TESTS", "HIDEN TESTS")
    assert "misspelled" in run("nbgrader", "generate_assignment", "toy", "--force", cwd=toy.root).stdout
    assert not any("secret" in path.read_text(encoding="utf-8") for path in toy.root.glob("assignments/*/*"))


def test_outside_a_course_the_command_says_so(tmp_path):
    result = backprop("build", cwd=tmp_path)
    assert result.returncode == 1
    assert "has no nbgrader_config.py" in result.stdout
    assert "clone" in result.stdout
    assert "Traceback" not in result.stdout

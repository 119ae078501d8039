"""A small assignment worth 10 automatic points and 2 written, and ways to hand it in."""

import json
import shutil
from copy import deepcopy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from backprop_course.course.folder import Course
from backprop_course.course.grade import grade
from backprop_course.course.grading.gradebook import open_gradebook
from backprop_course.course.grading.master import load_master
from backprop_course.course.grading.results import read_results
from tests.support.course import ROOT

PS = "ps1"
SECRET = "0.73105857"  # appears in a hidden test only

ANSWERS = {
    "squash": "def squash(z):\n    return 1 / (1 + np.exp(-z))",
    "double": "def double(v):\n    twice = 2 * v\n    return twice",
    "backprop": """\
def backprop(weights, biases, x, y, sigma, sigma_prime):
    zs, a = [], [x]
    for W, b in zip(weights, biases):
        zs.append(W @ a[-1] + b)
        a.append(sigma(zs[-1]))
    deltas = [2 * (a[-1] - y) * sigma_prime(zs[-1])]
    for i in reversed(range(len(weights) - 1)):
        deltas.insert(0, (weights[i + 1].T @ deltas[0]) * sigma_prime(zs[i]))
    return [np.outer(d, before) for d, before in zip(deltas, a)], deltas""",
    "why": "Because the paths share their later parts, and $a<b$.",
}
WRONG_DOUBLE = "def double(v):\n    return 3 * v"
WRONG_BACKPROP = ANSWERS["backprop"].replace("2 * (a[-1] - y)", "(a[-1] - y)")

TESTS = {
    "squash-test": f"""\
assert np.allclose(squash(x), [0.5, 0.88079708, 0])
### BEGIN HIDDEN TESTS
scale = 1.0
assert max([abs(squash(scale) - {SECRET})]) < 1e-6, "wanted {SECRET}"
### END HIDDEN TESTS""",
    "double-test": """\
assert np.allclose(double(2), 4)
### BEGIN HIDDEN TESTS
assert np.allclose(double(21), 42)
### END HIDDEN TESTS""",
    "backprop-test": """\
from backprop_course.checks import check

check("backprop", backprop)
### BEGIN HIDDEN TESTS
check("backprop", backprop, seed=4711)
### END HIDDEN TESTS""",
}


def ours(name, source, kind="code", points=None, solution=False):
    tags = {"grade": points is not None, "grade_id": name, "locked": not solution, "solution": solution}
    tags |= {"schema_version": 3, "task": False} | ({} if points is None else {"points": points})
    return (new_code_cell if kind == "code" else new_markdown_cell)(source, id=name, metadata={"nbgrader": tags})


def exercise(name, task, points):
    signature, body = ANSWERS[name].split("\n", 1)
    return [
        ours(f"{name}-task", task, "markdown"),
        ours(name, f"{signature}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION", solution=True),
        ours(f"{name}-test", TESTS[f"{name}-test"], points=points),
    ]


def master():
    closing = ours("closing", "import time\n\ntime.sleep(3600)")
    closing.metadata["tags"] = ["skip-execution"]
    rubric = "Shared work.\n\n=== BEGIN MARK SCHEME ===\nTwo points for the word sharing.\n=== END MARK SCHEME ==="
    cells = [
        ours("intro", "# A small assignment", "markdown"),
        ours("setup", "import numpy as np\n\nx = np.array([0.0, 2.0, -1000.0])"),
        *exercise("squash", "Write the logistic function.", 3),
        *exercise("double", "Now make any number twice as large.", 2),
        *exercise("backprop", "Last, find the gradient of the squared error.", 5),
        ours("why-task", "Why is backpropagation fast?", "markdown"),
        ours("why", rubric, "markdown", points=2, solution=True),
        closing,
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}})


class Work:
    """A student's copy, solved, as plain JSON. Each change returns it, so that changes can be chained."""

    def __init__(self, release, answers=ANSWERS):
        self.release, self.notebook = release, json.loads(json.dumps(release))
        self.cells = self.notebook["cells"]
        for name, source in answers.items():
            self.set(name, source)

    def index(self, name):
        return [cell.get("id") for cell in self.cells].index(name)

    def __getitem__(self, name):
        return self.cells[self.index(name)]

    def set(self, name, source):
        self[name]["source"] = source
        return self

    def append(self, name, source):
        return self.set(name, f"{self[name]['source']}\n{source}")

    def add(self, after, source, kind="code"):
        cell = (new_code_cell if kind == "code" else new_markdown_cell)(source)
        self.cells.insert(self.index(after) + 1, json.loads(json.dumps(cell)))
        return self

    def paste(self, name, after, source=None):
        """As JupyterLab pastes or splits a cell: the metadata is copied, and the id is new."""
        cell = deepcopy(self[name]) | {"id": f"copy{len(self.cells)}"} | ({"source": source} if source else {})
        self.cells.insert(self.index(after) + 1, cell)
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.index(name)]
        return self

    def move(self, name, after):
        cell = self.cells.pop(self.index(name))
        self.cells.insert(self.index(after) + 1, cell)
        return self

    def merge(self, first, second, keep):
        source = f"{self[first]['source']}\n\n{self[second]['source']}"
        return self.set(keep, source).delete(second if keep == first else first)

    def retype(self, name, kind):
        self[name]["cell_type"] = kind
        return self

    def strip(self, ids=True):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                cell.pop("id", None)
        self.notebook |= {"metadata": {}, "nbformat_minor": 0 if ids else 5}
        return self

    def through_colab(self):
        for number, cell in enumerate(self.cells):
            del cell["id"]
            cell["metadata"]["id"] = f"Zx{number:010}"
            cell["source"] = cell["source"].splitlines(keepends=True)
        badge = {"cell_type": "markdown", "metadata": {"id": "view-in-github"}, "source": ['<a href="x">Open</a>']}
        self.cells.insert(0, badge)
        self.notebook["nbformat_minor"] = 0
        self.notebook["metadata"] |= {"colab": {"provenance": []}, "widgets": {"application/x": {"model": {}}}}
        return self

    def bytes(self):
        return json.dumps(self.notebook, ensure_ascii=False).encode()


class Classroom:
    """A course with the small assignment, as a fresh clone would have it: there is no gradebook yet."""

    def __init__(self, root, settings=""):
        self.root = root
        (root / "solutions" / PS).mkdir(parents=True)
        shutil.copy(ROOT / "nbgrader_config.py", root)
        self.configure(settings)
        self.set_master(master())
        self.release = load_master(self.course, PS).release

    @property
    def course(self):
        return Course(self.root)

    def configure(self, settings):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(f"\n{settings}\n")

    def set_master(self, notebook):
        nbformat.write(notebook, self.root / "solutions" / PS / f"{PS}.ipynb")

    def solved(self):
        return Work(self.release)

    def blank(self):
        return Work(self.release, {})

    def hand_in(self, student, files):
        """`files` is one Work, or file names with a Work, bytes or text for each."""
        folder = self.root / "submitted" / student / PS
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name, content in (files if isinstance(files, dict) else {f"{PS}.ipynb": files}).items():
            content = content.bytes() if isinstance(content, Work) else content
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def grade(self, **options):
        assert grade(self.course, PS, **options) == 0
        return self.results()

    def results(self):
        return {result.student: result for result in read_results(self.course, load_master(self.course, PS))}

    def mark(self, student, cell, score, comment=None):
        """What formgrader does when a mark is entered."""
        with open_gradebook(self.course) as gradebook:
            entry = gradebook.find_grade(cell, PS, PS, student)
            entry.manual_score, entry.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(cell, PS, PS, student).manual_comment = comment
            gradebook.db.commit()

    def autograded(self, student):
        return nbformat.read(self.root / "autograded" / student / PS / f"{PS}.ipynb", as_version=4)

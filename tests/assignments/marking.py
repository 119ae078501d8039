"""Marking a master with some of its answers replaced, in this process: as nbgrader does, without a kernel's cost."""

import io
import re
import textwrap
from collections import Counter
from contextlib import redirect_stdout
from functools import cache

import nbformat

from tests.support.course import ROOT

ASSIGNMENTS = ("ps1_neuron", "ps2_backprop", "ps3_debugging", "ps4_beyond")
SOLUTION = re.compile(r"    ### BEGIN SOLUTION\n.*    ### END SOLUTION", re.DOTALL)
HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS\n?", re.DOTALL)
STUB = "raise NotImplementedError()"


@cache
def master(ps):
    notebook = nbformat.read(ROOT / "solutions" / ps / f"{ps}.ipynb", as_version=4)
    for number, cell in enumerate(notebook.cells, start=1):
        assert "nbgrader" in cell.metadata, (
            f"Give cell {number} of {ps} a type in Create Assignment, such as Read-only."
        )
        cell.id = cell.metadata.nbgrader.grade_id  # JupyterLab gives a new cell a random id of its own
    return notebook


def exercise_of(cell):
    return cell.id.partition("-")[0]


def is_test(cell):
    return cell.metadata.nbgrader.grade and not cell.metadata.nbgrader.solution


@cache
def answer_cells(ps):
    """The master's source for each exercise that is marked automatically."""
    return {c.id: c.source for c in master(ps).cells if c.cell_type == "code" and c.metadata.nbgrader.solution}


def points(ps):
    """The automatic points of each exercise."""
    total = Counter()
    for cell in filter(is_test, master(ps).cells):
        total[exercise_of(cell)] += cell.metadata.nbgrader.points
    return total


def with_body(ps, exercise, body):
    """The answer cell as a student leaves it, with `body` in place of the stub."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return SOLUTION.sub(lambda _: body, answer_cells(ps)[exercise])


def blank(ps):
    return {exercise: with_body(ps, exercise, STUB) for exercise in answer_cells(ps)}


def run(ps, sources=None, *, hidden=True, only=None, scope=None):
    """Run the cells that nbgrader would, with `sources` in place of those of the same id. Gives the errors by id.

    `hidden=False` runs what the student sees. `only` picks the exercises whose tests are run. `scope` holds
    the notebook's variables.
    """
    scope, errors = {} if scope is None else scope, {}
    for cell in master(ps).cells:
        skipped = "skip-execution" in cell.metadata.get("tags", ())
        if cell.cell_type != "code" or skipped or (is_test(cell) and only and exercise_of(cell) not in only):
            continue
        source = (sources or {}).get(cell.id, cell.source)
        try:
            with redirect_stdout(io.StringIO()):
                exec(compiled(source if hidden else HIDDEN.sub("", source), cell.id), scope)
        except Exception as error:
            errors[cell.id] = error
    return errors


def variables(ps, sources=None):
    """What the notebook defines, apart from its tests."""
    scope = {}
    assert not run(ps, sources, only=["no exercise"], scope=scope)
    return scope


@cache
def compiled(source, name):
    return compile(source, f"<{name}>", "exec")


def lost(ps, errors):
    """The points that these errors cost, by exercise."""
    total = Counter()
    for cell in master(ps).cells:
        if is_test(cell) and cell.id in errors:
            total[exercise_of(cell)] += cell.metadata.nbgrader.points
    return +total

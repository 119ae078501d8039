"""What the masters say is so: their points, links, listings, hidden numbers and closing runs."""

import inspect
import re
import subprocess
import sys
from collections import Counter, defaultdict

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

import backprop_course as bp
from backprop_course.checks import diagnose
from backprop_course.checks.exercises import debugging, suspects
from backprop_course.checks.exercises.neuron_variants import unscaled_data
from backprop_course.checks.numerical import numerical_gradient
from tests.assignments import recordings
from tests.assignments.answers import ANSWERS
from tests.assignments.marking import (
    ASSIGNMENTS,
    HIDDEN,
    answer_cells,
    blank,
    exercise_of,
    is_test,
    master,
    points,
    variables,
)
from tests.support.course import ROOT

each_assignment = pytest.mark.parametrize("ps", ASSIGNMENTS)


def all_points(ps):
    total = Counter()
    for cell in master(ps).cells:
        total[exercise_of(cell)] += cell.metadata.nbgrader.get("points", 0)
    return +total


def cell_source(ps, name):
    return next(cell.source for cell in master(ps).cells if cell.id == name)


def test_these_are_all_the_masters():
    assert sorted(path.stem for path in ROOT.glob("solutions/*/*.ipynb")) == list(ASSIGNMENTS)
    assert sum(len(answer_cells(ps)) for ps in ASSIGNMENTS) >= 30


@each_assignment
def test_each_task_states_its_points_and_they_make_100(ps):
    assert all_points(ps).total() == 100
    for number, (exercise, worth) in enumerate(all_points(ps).items(), start=1):
        task = cell_source(ps, f"{exercise}-task")
        assert re.match(rf"#+ {number}\. .* \({worth} points[,)]", task)
        assert "](../../notebooks/" in task


@each_assignment
def test_only_answers_are_unlocked_and_written_ones_have_a_rubric(ps):
    for cell in master(ps).cells:
        marks = cell.metadata.nbgrader
        assert marks.locked != marks.solution
        if marks.grade and marks.solution:
            rubric = re.search("BEGIN MARK SCHEME(.*)END MARK SCHEME.*END SOLUTION", cell.source, re.DOTALL)[1]
            shares = re.findall(r"^- (\d) points?( for each of two)?", rubric, re.MULTILINE)
            assert sum(int(share) * (2 if twice else 1) for share, twice in shares) == marks.points


@each_assignment
def test_links_reach_a_lessons_heading(ps):
    for path, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", "\n".join(c.source for c in master(ps).cells)):
        lesson = nbformat.read(ROOT / "assignments" / ps / path, as_version=4)
        headings = re.findall(r"^#+ (.*)", "\n".join(cell.source for cell in lesson.cells), re.MULTILINE)
        assert not anchor or anchor in [heading.replace(" ", "-") for heading in headings], f"{path}#{anchor}"


@each_assignment
def test_the_instructors_page_has_every_exercise_with_its_points(ps):
    page = (ROOT / "docs" / "assignments.md").read_text(encoding="utf-8")
    section = page.partition(f"## `{ps}`")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \| (\w+)", section, re.MULTILINE)
    assert {name: int(worth) for name, worth, _ in rows} == all_points(ps)
    automatic, practice = points(ps).total(), sum(int(worth) for _, worth, kind in rows if kind == "practice")
    assert f"| {automatic} | {100 - automatic} | {practice} | {100 - practice} |" in re.search(f"`{ps}` .*", page)[0]
    assert {name for name, answers in ANSWERS[ps].items() if answers.pasted} <= {
        name for name, _, kind in rows if kind == "understanding"
    }


@each_assignment
def test_every_copy_of_a_right_helper_is_the_same_and_is_right(ps):
    copies, scope = defaultdict(set), {"np": np}
    for cell in filter(is_test, master(ps).cells):
        for match in re.finditer(r"^def right_(\w+)\(.*\n(?:    .*\n)+", cell.source, re.MULTILINE):
            assert match[1] != exercise_of(cell)
            copies[match[1]].add(match[0])
            exec(match[0], scope)
    assert copies
    for name, texts in copies.items():
        assert len(texts) == 1
        assert diagnose(name, scope[f"right_{name}"]).passed


@each_assignment
def test_no_long_line_of_a_solution_is_on_show(ps):
    """The suspects of problem set 3 are there to be copied, so only the line that repairs each must be new."""
    solution = re.compile(r"BEGIN SOLUTION(.*?)END SOLUTION", re.DOTALL)
    shown = "\n".join(solution.sub("", HIDDEN.sub("", cell.source)) for cell in master(ps).cells)
    for exercise, source in answer_cells(ps).items():
        lines = [line.partition("#")[0].strip() for line in solution.search(source)[1].splitlines()]
        on_show = [line in shown for line in lines if len(line) > 24 and not line.startswith("for ")]
        assert not (all(on_show) if exercise.startswith("repair") else any(on_show)), exercise


def test_marking_never_loads_matplotlib():
    code = "import sys; from tests.assignments.marking import *; [run(ps) for ps in ASSIGNMENTS]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, encoding="utf-8").split()
    assert "backprop_course.checks" in loaded
    assert "matplotlib" not in loaded


def test_the_numbers_worked_by_hand_agree_with_the_library():
    step = variables("ps1_neuron")["step_by_hand"]()
    neuron = bp.Network([[[0.4, 0.6]]], [[0.3]])
    after = bp.sgd(neuron, [[2, -1]], [1], tau=0.5, epochs=1).network
    true = [*neuron.predict([[2, -1]])[0], *bp.backprop(neuron, [2, -1], [1]).delta[1], *after.W[1][0], *after.b[1]]
    assert np.hstack(list(step.values())) == pytest.approx(true, abs=5e-4)

    ps2 = variables("ps2_backprop")
    net = bp.Network([[[1, -1], [0.5, 1], [-1, 0.5]], [[1, 0.5, 2], [-1, 2, 1]]], [[0.5, -1, 0], [-0.5, 0]], "relu")
    grads = bp.backprop(net, [2, 1], [1, 2])
    true = [net.predict([[2, 1]])[0], grads.delta[2], grads.delta[1], grads.W[1]]
    assert list(ps2["network_by_hand"]().values()) == [array.tolist() for array in true]

    net = bp.Network.random([64, 30, 20, 10])
    count = sum(array.size for array in net.weights + net.biases)
    assert list(ps2["shapes"]().values()) == [list(net.W[2].shape), list(net.W[1].shape), net.sizes[2], count]

    true = numerical_gradient(lambda w: (w * (w * (w * 4 - 1) + 2) - 1 - 1.25) ** 2, 0.5)
    assert variables("ps4_beyond")["tied_by_hand"]()["grad_w"] == pytest.approx(true)


@pytest.mark.parametrize("seed", range(5))
def test_every_tau_that_a_students_curves_could_support_is_accepted_and_few_others(seed):
    taus, neuron = np.geomspace(1e-8, 1, 81), bp.Network([np.zeros((1, 3))], [[0.0]], "linear")
    runs = bp.sweep(neuron, *unscaled_data(), taus, epochs=20, seed=seed)
    start, ends = runs[0].losses[0], np.array([np.inf if run.diverged else run.losses[-1] for run in runs])
    does_it = {
        "slow": (0.1 * start < ends) & (ends < 0.5 * start) & [(np.diff(run.losses) < 0).all() for run in runs],
        "good": ends < 0.02,
        "too_large": (ends > start) & np.roll(ends < start, 10),
    }
    for key, supported in does_it.items():
        bounds = re.search(rf'"{key}", (\S+), (\S+)\), ', cell_source("ps1_neuron", f"choose_tau-{key}"))
        low, high = map(float, bounds.groups())
        assert low <= taus[supported].min() < 3 * low
        assert high / 5 < taus[supported].max() <= high


def test_an_exploding_run_is_shown_as_one_before_the_student_has_a_loop(capsys):
    plt.switch_backend("agg")
    variables("ps1_neuron", blank("ps1_neuron"))["draw_curves"]([0.003, 0.1])
    assert all(line.get_ydata()[-1] == 1e6 for line in plt.gca().lines)
    plt.close("all")
    assert capsys.readouterr().out.count("to more than a million") == 2


def test_the_suspects_are_printed_as_they_are():
    prose = "\n".join(cell.source for cell in master("ps3_debugging").cells)
    functions = [function for _, function in inspect.getmembers(suspects, inspect.isfunction)]
    assert len(functions) == 8
    for function in functions:  # but for their type annotations
        body = inspect.getsource(function).partition(":\n")[2]
        assert f"def {function.__name__}({', '.join(inspect.signature(function).parameters)}):\n{body}" in prose


def test_the_example_of_a_gradient_check_runs_and_the_authors_case_passes_it():
    example = re.search(r"```python\n(.*?)```", cell_source("ps3_debugging", "suspects-guide"), re.DOTALL)[1]
    scope = variables("ps3_debugging")
    exec(example.replace("gradient_check(", "errors = gradient_check("), scope)
    assert max(scope["errors"]) < 1e-8


@pytest.mark.parametrize("name", recordings.faulty_cases())
def test_each_suspect_learns_on_a_case_that_shows_its_fault(name):
    case, tau = recordings.faulty_cases()[name]
    assert diagnose(f"expose_{name}", lambda: case).passed
    losses = recordings.descend(name, case, tau)
    assert losses == pytest.approx(debugging.recorded("suspects")[name], rel=0.02)
    assert losses[-1] < losses[0] / 10


@pytest.mark.parametrize("name", recordings.RUNS)
def test_the_recorded_runs_come_from_their_recipes(name):
    for curve, values in recordings.run(*recordings.RUNS[name]).items():
        # Too large a τ is chaotic, so later epochs depend on the machine's rounding.
        assert values[:3] == pytest.approx(debugging.recorded("runs")[name][curve][:3], rel=0.02, abs=1e-12)


@each_assignment
@pytest.mark.filterwarnings("error")
def test_the_cells_that_marking_skips_run_for_a_master_and_for_a_blank(ps, capsys):
    plt.switch_backend("agg")
    for sources in (blank(ps), {}):
        scope = variables(ps, sources)
        for cell in master(ps).cells:
            if "skip-execution" in cell.metadata.get("tags", ()):
                exec(cell.source, scope)
        printed, drawn = capsys.readouterr().out, plt.get_fignums()
        plt.close("all")
    assert drawn
    assert "This runs once" not in printed
    if ps == "ps2_backprop":
        assert float(re.search(r"reads ([\d.]+)%", printed)[1]) > 95
    if ps == "ps4_beyond":
        assert scope["net"].predict(scope["shown"]).argmax(axis=1)[[0, -1]].tolist() == [3, 8]
    if ps == "ps1_neuron":
        assert np.linalg.norm(scope["w"]) < 0.5

"""What a student reads, and what a diagnosis leaves behind."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest

from backprop_course.checks import diagnose
from backprop_course.checks.display import html
from backprop_course.checks.mistakes import MISTAKES
from backprop_course.checks.naming import equations
from tests.checks import answers, student_answers
from tests.checks.corpus import notebook


def test_a_report_says_what_is_right_where_it_goes_wrong_and_what_to_reread():
    scope = notebook("def hidden_delta(W, d, z, slope):\n    return W.T @ d * slope(np.tanh(z) * 0 + z) * slope(z)")
    assert str(diagnose("backprop", scope["backprop"])).splitlines() == [
        "backprop: not right yet",
        "Your forward pass and output-layer δ are right.",
        "δ first goes wrong at layer 2 of a 3-4-5-2 tanh network. "
        + MISTAKES["sigma_prime_twice"].hint
        + ' See lesson 5, "From one layer to the one before".',
        "Nothing else is wrong in your weight gradient and bias gradient.",
    ]


def test_a_crash_shows_the_student_s_lines_and_shapes_and_none_of_ours():
    scope = notebook("def hidden_delta(W_next, d, z, slope):\n    return np.dot(W_next, d) * slope(z)")
    text = str(diagnose("backprop", scope["backprop"]))
    for expected in (
        "In backprop",
        "return np.dot(W_next, d) * slope(z)",
        "W_next has shape (2, 5)",
        "d has shape (2,)",
    ):
        assert expected in text
    assert "backprop_course" not in text
    assert ".py" not in text


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("import sys; sys.exit(z)", "SystemExit"),
        ("return relu(z)", "RecursionError"),
        ("return undefined(z)", "name 'undefined' is not defined"),
        ("z = z + 1; raise NotImplementedError", "still reaches `raise NotImplementedError`"),
        ("return unwritten(z)", "calls `unwritten`, which is not written yet"),
        ("while len(z): pass", "Does the condition of your loop ever become false?"),
        ("box = [z]; box.append(box); return box", "no array of numbers"),
        ("print(z)", "Is `return` missing?"),
    ],
)
def test_an_answer_that_goes_astray_gets_a_report(body, words):
    scope = notebook(f"def unwritten(z):\n    raise NotImplementedError\ndef relu(z):\n    {body}")
    report = diagnose("relu", scope["relu"])
    assert report.attempted
    assert words in str(report)
    assert "value" not in report.earned


def test_a_name_from_elsewhere_in_the_notebook_is_pointed_out():
    leftover = notebook("z0 = 0.3\ndef hidden_delta(W, delta, z, slope):\n    return W.T @ delta * slope(z + z0**2)")
    assert "It reads `z0` from the notebook" in str(diagnose("hidden_delta", leftover["hidden_delta"]))
    unimported = notebook("def tanh(z):\n    return numpy.tanh(z)")
    assert "run the cell that defines or imports it" in str(diagnose("tanh", unimported["tanh"]))


def test_other_parameters_are_pointed_out():
    report = diagnose("weight_gradient", lambda delta: delta)
    assert "called with `delta` and `a_before`" in str(report)


def test_what_a_failing_answer_prints_is_shown_once_and_cut_short(capsys):
    report = diagnose("relu", lambda z: print("mine", "x" * 10**6) or z)
    assert str(report).count("mine") == 1
    assert len(str(report)) < 2500
    assert capsys.readouterr() == ("", "")


def test_a_student_s_text_stays_text():
    scope = notebook("def relu(z):\n    print('<script>')\n    raise ValueError('<img src=x>', z)")
    page = html(diagnose("relu", scope["relu"]))
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<img" not in page


def test_the_json_has_what_graders_read():
    report = diagnose("backprop", student_answers.no_hidden_slope_and_no_bias, seed=4).about("bias_gradient")
    data = json.loads(json.dumps(report.as_json()))
    assert "all zeros" in data["findings"][0].pop("message")
    finding = {"step": "bias_gradient", "layer": 3, "mistake": "bias_gradient_missing"}
    assert data == {
        **{"exercise": "backprop", "step": "bias_gradient", "seed": 4, "passed": False, "attempted": True},
        "findings": [finding | {"lesson": 'lesson 5, "The bias gradient"'}],
    }


def test_every_rewrite_has_a_known_name():
    every = [equations.PRE_ACTIVATION, equations.ACTIVATION, equations.UPDATE, equations.hidden_delta(True)]
    every += [equations.output_delta(loss) for loss in ("squared", "of a", "of z")]
    every += [equations.weight_gradient(True), equations.bias_gradient(True)]
    assert {rewrite.change.mistake for equation in every for rewrite in equation.rewrites} <= set(MISTAKES)


def test_a_diagnosis_is_repeatable_and_leaves_no_trace():
    np.random.seed(1)
    random.seed(1)
    expected, tracer, errors = (np.random.RandomState(1).rand(), random.Random(1).random()), sys.gettrace(), np.geterr()
    first, second = (diagnose("backprop", student_answers.no_transpose, seed=3) for _ in range(2))
    assert diagnose("backprop", student_answers.consumes_global_random_numbers).passed
    assert first == second
    assert (np.random.rand(), random.random()) == expected
    assert (sys.gettrace(), np.geterr()) == (tracer, errors)


def test_a_notebook_s_data_is_as_it_was_after_the_search_for_state():
    scope = notebook(
        "table, pairs, row = [1, 2], {3: 4}, np.ones(2)\ndef relu(z):\n    return z * table[0] * pairs[3] * row[0]"
    )
    assert diagnose("relu", scope["relu"]).findings[0].mistake != "state_between_calls"
    assert (scope["table"], scope["pairs"], list(scope["row"])) == ([1, 2], {3: 4}, [1, 1])


def test_an_interrupt_is_not_swallowed():
    def interrupted(z):
        raise KeyboardInterrupt(z)

    with pytest.raises(KeyboardInterrupt):
        diagnose("relu", interrupted)
    assert diagnose("relu", answers.relu).passed


def test_checking_loads_nothing_heavy():
    code = "import sys, numpy; from backprop_course.checks import check; check('tanh', numpy.tanh); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "passed" in loaded
    assert not {"matplotlib", "IPython", "ipywidgets", "nbgrader", "nbformat"} & set(loaded)

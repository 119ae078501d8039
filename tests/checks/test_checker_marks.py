"""What earns a step and what does not."""

from functools import partial

import numpy as np
import pytest

import backprop_course as bp
from backprop_course.checks import CheckFailed, check, diagnose
from backprop_course.checks.exercises import activations, lecture
from tests.checks import answers, student_answers
from tests.checks.corpus import notebook

LECTURE = [exercise.name for exercise in activations.EXERCISES + lecture.EXERCISES]
NETWORK = "def backprop(weights, biases, x, y, sigma, sigma_prime):\n    zs, a = forward(weights, biases, x, sigma)\n"
NEURON = "def neuron_gradients(w, b, x, y, sigma, sigma_prime):\n    sigma(w @ x + b)\n"
TRAIN = "def train(weights, biases, X, Y, sigma, sigma_prime, tau, epochs, rng):\n"
WRONG_FORWARD = "def forward(weights, biases, x, sigma):\n    return [x], [x]\n"


@pytest.mark.parametrize("exercise", LECTURE)
@pytest.mark.parametrize("body", ["raise NotImplementedError()", "...", "pass", '"""Its docstring."""'])
def test_a_stub_is_not_attempted_yet(exercise, body):
    report = diagnose(exercise, notebook(f"def stub(*args):\n    {body}")["stub"])
    assert (report.passed, report.attempted, report.earned) == (False, False, ())
    assert "not attempted yet" in str(report)


@pytest.mark.parametrize("exercise", LECTURE)
@pytest.mark.parametrize(
    "junk",
    ["0", "True", "'text'", "[]", "{}", "np.nan", "(0, 0)", "(0, 0, 0)", "([], [])", "[[1, 2], [3]]", "1j", "1 / 0"],
)
def test_junk_earns_no_equation(exercise, junk):
    report = diagnose(exercise, notebook(f"def junk(*args):\n    len(args)\n    return {junk}")["junk"])
    assert report.passed == (exercise == "linear_prime" and junk == "True")
    assert report.passed or set(report.earned) <= {"interface"}


@pytest.mark.parametrize(
    "deltas",
    [
        "[0 * z for z in zs]",
        "[np.ones_like(z) for z in zs]",
        "a[1:]",
        "[sigma_prime(z) for z in zs]",
        "[np.random.randn(len(z)) for z in zs]",
        "[np.cos(z) * y.sum() for z in zs]",
    ],
)
def test_gradients_that_only_agree_with_each_other_earn_nothing(deltas):
    source = f"{NETWORK}    d = {deltas}\n    return list(map(np.outer, d, a)), d"
    assert diagnose("backprop", notebook(source)["backprop"]).earned == ()


@pytest.mark.parametrize("delta", ["0.0", "1.0", "y", "b", "np.random.randn()", "y * sigma(x.sum())"])
def test_nor_do_a_neuron_s(delta):
    source = f"{NEURON}    d = {delta}\n    return d * x, d"
    assert diagnose("neuron_gradients", notebook(source)["neuron_gradients"]).earned == ()


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        ("backprop", f"{NETWORK}    return weights, biases"),
        ("backprop", f"{NETWORK}    return [W * 0 + 1 for W in weights], [b * 0 + 1 for b in biases]"),
        ("sgd_step", "def sgd_step(weights, biases, *rest):\n    return weights, biases"),
        ("train", f"{TRAIN}    return weights, biases, [mean_loss(weights, biases, X, Y, sigma)] * (epochs + 1)"),
        ("forward", "def forward(weights, biases, x, sigma):\n    return biases, [x, *map(sigma, biases)]"),
    ],
)
def test_constants_and_arguments_handed_back_earn_nothing(exercise, source):
    assert diagnose(exercise, notebook(source)[exercise]).earned == ()


def test_an_unrecognised_mistake_in_one_equation_keeps_the_other_steps():
    scope = notebook("def hidden_delta(W, d, z, slope):\n    return np.sin(W.T) @ d * slope(z) + np.cos(z)")
    report = diagnose("backprop", scope["backprop"])
    assert [(f.step, f.layer, f.mistake) for f in report.findings] == [("hidden_delta", 2, None)]
    assert set(report.steps) - set(report.earned) == {"hidden_delta"}


def test_step_judges_that_step_alone(capsys):
    answer = student_answers.no_slope_in_hidden_columns
    check("backprop", answer, step="output_delta")
    check("backprop", answer, step=("weight_gradient", "bias_gradient"), seed=5)
    assert "backprop (weight gradient and bias gradient): passed" in capsys.readouterr().out
    for step in ("hidden_delta", ["forward", "hidden_delta"], None):
        with pytest.raises(AssertionError, match="δ first goes wrong at layer 2 of a 3-4-5-2 tanh network"):
            check("backprop", answer, step=step)


def test_a_step_that_a_crash_prevents_says_why():
    with pytest.raises(CheckFailed, match=r"(?s)cannot be confirmed.*stops with an error"):
        check("backprop", student_answers.no_transpose, step="bias_gradient")


def test_a_mistake_in_both_delta_equations_is_counted_once_but_not_called_right(capsys):
    check("backprop", student_answers.slope_at_activation, step="hidden_delta")
    assert "repeats a mistake" in capsys.readouterr().out
    assert "hidden_delta" not in diagnose("backprop", student_answers.slope_at_activation).right


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("backpop", answers.backprop), ValueError, "'backprop'.*got 'backpop'"),
        (("backprop", answers.backprop, "hidden"), ValueError, "'hidden_delta'.*got 'hidden'"),
        (("backprop", answers.backprop, ()), ValueError, "step must be among"),
        (("backprop", answers.backprop, None, -1), ValueError, "seed must be"),
        (("relu", np.ones(3)), TypeError, "the function itself"),
    ],
)
def test_a_mistaken_call_of_check_is_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        check(*arguments)


def test_the_library_s_own_function_is_no_answer():
    report = diagnose("logistic_prime", bp.ACTIVATIONS["logistic"].derivative)
    assert [finding.mistake for finding in report.findings] == ["calls_library"]
    assert report.earned == ()


def test_a_failed_call_to_the_library_counts_too():
    source = f"import backprop_course as bp\n{NETWORK}    return bp.backprop(weights, x, y)"
    assert diagnose("backprop", notebook(source)["backprop"]).findings[0].mistake == "calls_library"


@pytest.mark.parametrize(
    "later_cell",
    [
        "",
        "del forward",
        "np = 3",
        "len = 5",
        "through = forward\ndef mean_loss(weights, biases, X, Y, sigma, f=through):\n"
        "    return np.mean([np.sum((f(weights, biases, x, sigma)[1][-1] - y) ** 2) for x, y in zip(X, Y)])",
    ],
)
def test_using_replaces_earlier_functions_however_they_are_reached(later_cell):
    scope = notebook(WRONG_FORWARD + later_cell)
    before = dict(scope)
    assert not diagnose("train", scope["train"]).passed
    assert diagnose("train", scope["train"], using={"forward": answers.forward, "np": np}).passed
    assert scope == before
    assert not diagnose("train", scope["train"]).passed


def test_using_does_not_stand_in_for_the_answer_itself():
    scope = notebook(f"{NETWORK}    return zs, zs")
    assert not diagnose("backprop", scope["backprop"], using={"backprop": answers.backprop}).passed


def test_an_answer_that_needs_its_own_unusual_helper_still_passes():
    scope = notebook("""
        plain = neuron_delta
        def neuron_delta(*args):
            return {"delta": plain(*args)}
        def neuron_gradients(w, b, x, *rest):
            delta = neuron_delta(w, b, x, *rest)["delta"]
            return delta * x, delta
    """)
    assert diagnose("neuron_gradients", scope["neuron_gradients"], using={"neuron_delta": answers.neuron_delta}).passed


def test_a_stand_in_may_call_the_library_and_is_never_shown():
    def secret_forward(weights, biases, x, sigma):
        trace = bp.forward(bp.Network(weights, biases, bp.Activation("given", sigma, np.ones_like)), x)
        return list(trace.z.values()), list(trace.a.values())

    using = partial(diagnose, "backprop", using={"forward": secret_forward})
    assert using(notebook(WRONG_FORWARD)["backprop"]).passed
    report = using(notebook(NETWORK.replace("(weights, biases, x, sigma)", "(x, x, x, x)"))["backprop"])
    assert "forward(x, x, x, x)" in str(report)
    assert "secret" not in str(report)
    assert "bp.forward" not in str(report)


def test_finite_differences_of_a_stand_in_are_no_answer():
    scope = notebook("def logistic_prime(z):\n    return (logistic(z + 1e-5) - logistic(z - 1e-5)) / 2e-5")
    assert diagnose("logistic_prime", scope["logistic_prime"], using={"logistic": answers.logistic}).earned == ()

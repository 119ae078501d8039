"""What each kind of answer earns, with the masters' own cells run in this process."""

import builtins
import re

import numpy as np
import pytest

from backprop_course.checks import CheckFailed, diagnose
from backprop_course.checks.numerical import mapped
from tests.assignments.answers import ANSWERS, source
from tests.assignments.marking import (
    ASSIGNMENTS,
    answer_cells,
    blank,
    is_test,
    lost,
    master,
    points,
    run,
    variables,
    with_body,
)

EXERCISES = [(ps, exercise) for ps in ASSIGNMENTS for exercise in answer_cells(ps)]
each_assignment = pytest.mark.parametrize("ps", ASSIGNMENTS)
each_exercise = pytest.mark.parametrize(("ps", "exercise"), EXERCISES)


def checked_as(ps, exercise):
    """The names under which the visible tests check this answer. None, for one that is worked by hand."""
    sources = "\n".join(cell.source for cell in master(ps).cells if is_test(cell))
    return sorted(set(re.findall(rf'^check\("(\w+)", {exercise}\b', sources, re.MULTILINE)))


@each_assignment
def test_the_master_passes_every_test(ps):
    assert run(ps) == {}


@each_assignment
def test_a_blank_earns_nothing(ps):
    assert lost(ps, run(ps, blank(ps))) == points(ps)


@each_assignment
def test_a_blank_is_told_only_that_it_is_not_attempted(ps):
    errors = run(ps, blank(ps), hidden=False)
    assert {cell.partition("-")[0] for cell in errors} == set(answer_cells(ps))
    assert all(isinstance(error, CheckFailed) and "not attempted yet" in str(error) for error in errors.values())


@each_exercise
def test_wrong_answers_lose_their_own_marks_and_no_others(ps, exercise):
    wrong = ANSWERS[ps][exercise].wrong
    assert len(wrong) >= 2
    for answer in wrong:
        errors = run(ps, {exercise: source(ps, exercise, answer)})
        assert set(lost(ps, errors)) == {exercise}, answer
        assert all(isinstance(error, CheckFailed) for error in errors.values()), answer


@each_exercise
def test_other_right_answers_keep_every_mark(ps, exercise):
    assert ANSWERS[ps][exercise].right
    for answer in ANSWERS[ps][exercise].right:
        sources = {exercise: source(ps, exercise, answer)}
        assert run(ps, sources) == {}, answer
        assert run(ps, sources, hidden=False, only=[exercise]) == {}, answer


@pytest.mark.parametrize(("ps", "exercise"), [(ps, e) for ps, e in EXERCISES if ANSWERS[ps][e].pasted])
def test_pasted_lesson_code_earns_nothing_on_a_variant(ps, exercise):
    errors = run(ps, {exercise: source(ps, exercise, ANSWERS[ps][exercise].pasted)}, only=[exercise])
    assert lost(ps, errors) == {exercise: points(ps)[exercise]}
    assert not any("stops with an error" in str(error) for error in errors.values())


@pytest.mark.parametrize("ps", ["ps1_neuron", "ps2_backprop"])
def test_variants_carry_two_fifths_of_the_points(ps):
    assert sum(points(ps)[exercise] for exercise, answers in ANSWERS[ps].items() if answers.pasted) >= 40


@each_exercise
def test_an_answer_needs_no_other(ps, exercise):
    """The others are deleted, or are functions that would stop the kernel."""
    deleted = dict.fromkeys(answer_cells(ps), "")
    fatal = {name: f"def {name}(*_): raise KeyboardInterrupt" for name in answer_cells(ps)}
    own = [answer_cells(ps)[exercise], *(source(ps, exercise, answer) for answer in ANSWERS[ps][exercise].right)]
    for others in (deleted, fatal):
        for answer in own:
            assert run(ps, others | {exercise: answer}, only=[exercise]) == {}, answer


@pytest.mark.parametrize(("ps", "exercise"), [pair for pair in EXERCISES if checked_as(*pair)])
def test_the_verdict_is_the_same_for_every_seed(ps, exercise):
    answers = ANSWERS[ps][exercise]
    for answer in [*answers.right, *answers.wrong[:2]]:
        function = variables(ps, {exercise: source(ps, exercise, answer)})[exercise]
        for name in checked_as(ps, exercise):
            assert len({diagnose(name, function, seed).earned for seed in range(6)}) == 1, answer


@each_assignment
def test_no_variable_of_the_students_breaks_a_test(ps):
    names = {"np", "x", "check", "check_form", "check_value", "partial", "in_range", "right_forward", "seed", "own"}
    names |= {name for name in dir(builtins) if name.islower() and not name.startswith("_")}
    rebinding = "\n" + " = ".join(sorted(names)) + " = 3"
    sources = {exercise: cell + rebinding for exercise, cell in answer_cells(ps).items()}
    assert run(ps, sources | {"setup": ""}) == {}


def test_a_pass_that_rests_on_the_students_own_helper_keeps_its_marks():
    ps = "ps2_backprop"
    halved = source(ps, "output_delta", ("2 * (a - y)", "(a - y)"))
    makes_up_for_it = source(ps, "backprop", ("[output_delta(", "[2 * output_delta("))
    sources = {"output_delta": halved, "backprop": makes_up_for_it}
    assert run(ps, sources, hidden=False, only=["backprop"]) == {}
    assert lost(ps, run(ps, sources)) == {"output_delta": 4}


def test_an_answer_that_memorises_the_visible_case_fails_the_hidden_one():
    ps, seen = "ps2_backprop", {}

    def spy(delta, a_before):
        return seen.setdefault(str(delta.tolist()), (delta[:, None] * a_before).tolist())

    assert diagnose("weight_gradient", spy).passed
    sources = {"weight_gradient": with_body(ps, "weight_gradient", f"return {seen}[str(delta.tolist())]")}
    assert run(ps, sources, hidden=False, only=["weight_gradient"]) == {}
    assert lost(ps, run(ps, sources)) == {"weight_gradient": 3}


@pytest.mark.parametrize(
    ("ps", "exercise", "body"),
    [
        (
            "ps2_backprop",
            "backprop",
            """
            import backprop_course as bp
            grads = bp.backprop(bp.Network(weights, biases, bp.Activation("own", sigma, sigma_prime)), x, y)
            return grads.weights, grads.biases
            """,
        ),
        (
            "ps3_debugging",
            "repair_packed",
            "return numerical_gradient(lambda moved: suspects.packed_loss(moved, x, y, sigma), theta)",
        ),
        (
            "ps3_debugging",
            "repair_rows",
            """
            loss = lambda key: lambda moved: suspects.rows_loss(params | {key: moved}, X, Y, sigma)
            return {key: numerical_gradient(loss(key), params[key]) for key in params}
            """,
        ),
        (
            "ps3_debugging",
            "repair_stack",
            """
            loss = lambda i: lambda moved: suspects.stack_loss([*layers[:i], moved, *layers[i + 1 :]], x, y, sigma)
            return [numerical_gradient(loss(i), layer) for i, layer in enumerate(layers)]
            """,
        ),
        (
            "ps3_debugging",
            "repair_words",
            """
            d_table = numerical_gradient(lambda moved: suspects.words_loss(moved, v, words, y, sigma), table)
            return d_table, numerical_gradient(lambda moved: suspects.words_loss(table, moved, words, y, sigma), v)
            """,
        ),
        (
            "ps4_beyond",
            "input_gradient",
            """
            loss = lambda x: np.sum((forward(weights, biases, x, sigma)[1][-1] - y) ** 2)
            return np.array([loss(x + e) - loss(x - e) for e in 1e-6 * np.eye(len(x))]) / 2e-6
            """,
        ),
    ],
)
def test_the_library_and_finite_differences_are_no_answer(ps, exercise, body):
    errors = run(ps, {exercise: with_body(ps, exercise, body)})
    assert lost(ps, errors) == {exercise: points(ps)[exercise]}
    assert all(re.search("finite differences\\.|course library", str(error)) for error in errors.values())


@pytest.mark.parametrize(
    ("ps", "exercise", "which", "cost"),
    [
        ("ps1_neuron", "step_by_hand", 1, 3),
        ("ps2_backprop", "network_by_hand", 0, 2),
        ("ps4_beyond", "tied_by_hand", 1, 2),
    ],
)
def test_a_slip_on_paper_that_is_carried_through_costs_once(ps, exercise, which, cost):
    sources = {exercise: source(ps, exercise, ANSWERS[ps][exercise].wrong[which])}
    assert lost(ps, run(ps, sources, only=[exercise])) == {exercise: cost}


@pytest.mark.parametrize("exercise", ["numerical_gradient", "gradient_check"])
def test_a_crash_on_the_special_case_costs_only_that_part(exercise):
    ps = "ps3_debugging"
    errors = run(ps, {exercise: source(ps, exercise, ANSWERS[ps][exercise].wrong[-1])}, only=[exercise])
    assert lost(ps, errors) == {exercise: 3}
    assert all("stops with an error" in str(error) for error in errors.values())


@pytest.mark.parametrize(("ps", "exercise"), [pair for pair in EXERCISES if not checked_as(*pair)])
def test_the_notebook_does_not_tell_whether_an_answer_by_hand_is_right(ps, exercise):
    sources = {exercise: source(ps, exercise, ANSWERS[ps][exercise].wrong[0])}
    assert run(ps, sources, hidden=False, only=[exercise]) == {}


def constant(function, filler):
    """An answer with the shapes of `function`'s results. It never calls the functions that it is given."""

    def answer(*arguments):
        shapes = function(*mapped(lambda value: np.zeros_like if callable(value) else value, arguments))
        return mapped(lambda value: np.full(np.shape(value), filler), shapes)

    return answer


@pytest.mark.parametrize("filler", [0.0, 1.0])
@pytest.mark.parametrize("ps", ["ps1_neuron", "ps2_backprop", "ps4_beyond"])
def test_a_constant_in_the_right_shapes_earns_nothing(ps, filler):
    for exercise, cell in answer_cells(ps).items():
        sources = {exercise: f"{cell}\n{exercise} = constant({exercise}, {filler})"}
        errors = run(ps, sources, only=[exercise], scope={"constant": constant})
        assert lost(ps, errors) == {exercise: points(ps)[exercise]}

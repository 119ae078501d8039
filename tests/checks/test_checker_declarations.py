"""Each kind of declaration, as an instructor would write it."""

from dataclasses import replace

import numpy as np
import pytest

from backprop_course.checks import diagnose, exercises, registry
from backprop_course.checks.declare import (
    Backprop,
    Derivative,
    Finding,
    Gradient,
    Judged,
    NeuronGradients,
    Slip,
    Value,
    draw,
)
from backprop_course.checks.mistakes import MISTAKES
from tests.checks import answers


def blamed(exercise, function):
    return [(finding.step, finding.mistake) for finding in diagnose(exercise, function).findings]


def variant(first=lambda a, y: 2 * (a - y), pull=lambda a: 0, decay=0.0, transpose=np.transpose):
    """Backprop with a σ for each layer if it is given lists, and with the given parts exchanged."""

    def answer(weights, biases, x, y, sigma, slope, *_):
        sigmas, slopes = (f if isinstance(f, list) else [f] * len(weights) for f in (sigma, slope))
        a, z = [x], []
        for W, b, f in zip(weights, biases, sigmas):
            z.append(W @ a[-1] + b)
            a.append(f(z[-1]))
        back, grad_W, grad_b = first(a[-1], y), [], []
        for l in reversed(range(len(z))):
            grad_b.insert(0, back * slopes[l](z[l]))
            grad_W.insert(0, np.outer(grad_b[0], a[l]) + decay * weights[l])
            back = transpose(weights[l]) @ grad_b[0] + pull(a[l])
        return grad_W, grad_b

    return answer


def squared_pull(weights, biases, x, y, sigma, sigma_prime):
    return variant(pull=lambda a: np.cos(a**2))(weights, biases, x, y, sigma, sigma_prime)


CUBIC = Slip("power_not_lowered", "Power not lowered", "Check the power rule.", loss=lambda a, y: 0.8 * (a - y) ** 5)
QUARTIC = Backprop("quartic", loss=lambda a, y: np.sum((a - y) ** 4), slips=[CUBIC], lesson=(10, "A new loss"))
DECAY = Backprop(
    "decay", extras=lambda rng, L: {"lam": 0.3}, penalty=lambda weights, lam: lam * sum(np.sum(W**2) for W in weights)
)
SPARSE = Backprop("sparse", activity=lambda a: np.sum(np.sin(a)))
SLIPPERY = replace(SPARSE, slips=[Slip("pull_squared", "a squared", "Why a²?", gives=squared_pull)])
MIXED = Backprop("mixed", activations="per_layer")


@pytest.mark.parametrize(
    ("exercise", "function", "expected"),
    [
        (QUARTIC, variant(lambda a, y: 4 * (a - y) ** 3), []),
        (QUARTIC, answers.backprop, [("output_delta", "wrong_loss")]),
        (QUARTIC, variant(lambda a, y: 4 * (a - y) ** 4), [("output_delta", "power_not_lowered")]),
        (QUARTIC, variant(lambda a, y: 4 * (y - a) ** 3), [("output_delta", "sign_flipped")]),
        (
            QUARTIC,
            variant(lambda a, y: 4 * (a - y) ** 3, transpose=np.linalg.pinv),
            [("hidden_delta", "transpose_imitated")],
        ),
        (DECAY, variant(decay=0.6), []),
        (DECAY, variant(), [("weight_gradient", "penalty_missing")]),
        (DECAY, variant(decay=0.3), [("weight_gradient", "penalty_wrong")]),
        (DECAY, variant(lambda a, y: a - y, decay=0.6), [("output_delta", "missing_factor_2")]),
        (SPARSE, variant(pull=np.cos), []),
        (SPARSE, variant(), [("hidden_delta", "penalty_missing")]),
        (SPARSE, squared_pull, [("hidden_delta", None)]),
        (SLIPPERY, squared_pull, [("hidden_delta", "pull_squared")]),
        (MIXED, variant(), []),
        (MIXED, lambda *a: variant()(*a[:5], a[5][-1]), [("hidden_delta", "wrong_layer_activation")]),
        (MIXED, lambda *a: variant()(*a[:4], a[4][0], a[5][0]), [("forward", "wrong_layer_activation")]),
    ],
)
def test_a_variant_is_located_and_named_from_its_loss_alone(exercise, function, expected):
    assert blamed(exercise, function) == expected


def test_a_declared_slip_has_its_message_and_the_variant_s_lesson():
    report = diagnose(QUARTIC, variant(lambda a, y: 4 * (a - y) ** 4))
    assert 'Check the power rule. See lesson 10, "A new loss".' in str(report)


@pytest.mark.parametrize(
    ("zeroed", "expected"),
    [
        (lambda l, fixed: l == fixed, []),
        (lambda l, fixed: False, [("frozen", "frozen_ignored")]),
        (lambda l, fixed: l <= fixed, [("frozen", "frozen_blocks_delta")]),
    ],
)
def test_frozen_layers(zeroed, expected):
    exercise = Backprop(
        "fixed", extras=lambda rng, L: {"fixed": 2 if L > 2 else 0}, frozen=lambda fixed: [fixed] * bool(fixed)
    )

    def answer(*args):
        grads = answers.backprop(*args[:6])
        return [[g * (not zeroed(l, args[6])) for l, g in enumerate(part, start=1)] for part in grads]

    assert blamed(exercise, answer) == expected


def test_a_neuron_with_another_loss():
    exercise = NeuronGradients("cosh", loss=lambda a, y: np.cosh(a - y))

    def answer(w, b, x, y, sigma, slope):
        delta = np.sinh(sigma(w @ x + b) - y) * slope(w @ x + b)
        return delta * x, delta

    assert blamed(exercise, answer) == []
    assert blamed(exercise, answers.neuron_gradients) == [("output_delta", "wrong_loss")]


def bilinear_cases(rng):
    for m, n in ((2, 3), (4, 2), (3, 3)):
        yield {"M": draw.values(rng, m, n), "u": draw.values(rng, m), "v": draw.values(rng, n)}


BILINEAR = Gradient(
    "bilinear", cases=bilinear_cases, loss=lambda M, u, v: u @ M @ v, wrt={"M": "matrix", "v": "vector"}
)


def by_differences(M, u, v):
    def loss(M, v):
        return u @ M @ v

    return np.outer(u, v), [(loss(M, v + step) - loss(M, v - step)) / 2e-6 for step in 1e-6 * np.eye(len(v))]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda M, u, v: (np.outer(u, v).tolist(), (u @ M)[:, None]), []),
        (lambda M, u, v: (np.outer(v, u), u @ M), [("matrix", "dW_transposed")]),
        (lambda M, u, v: (np.outer(u, v), np.sin(u @ M)), [("vector", None)]),
        (lambda M, u, v: (-np.outer(u, v), -u @ M), [("matrix", "sign_flipped")]),
        (lambda M, u, v: (u @ M, np.outer(u, v)), [("interface", "returns_swapped")]),
        (lambda M, u, v: u @ M, [("interface", "wrong_structure")]),
        (by_differences, [("interface", "finite_differences")]),
    ],
)
def test_the_gradient_of_any_loss(function, expected):
    assert blamed(BILINEAR, function) == expected


def test_an_ignored_argument_is_pointed_out():
    assert "does not depend on `u`" in str(diagnose(BILINEAR, lambda M, u, v: (M * v, M.sum(axis=0))))


@pytest.mark.parametrize(("at_kink", "passes"), [(0.1, True), (0.6, True), (1.0, True), (0.0, False), (np.nan, False)])
def test_any_subgradient_passes_at_a_kink(at_kink, passes):
    leaky = Derivative("leaky", of=lambda z: np.maximum(z, 0.1 * z), kinks=[0])
    assert diagnose(leaky, lambda z: np.select([z > 0, z < 0], [1, 0.1], at_kink)).passed == passes


def test_a_value_with_a_slip():
    slip = Slip("no_root", "No root", "Is that a length?", gives=lambda right: right**2)
    length = Value("length", cases=bilinear_cases, truth=lambda v: np.linalg.norm(v), slips=[slip])
    assert blamed(length, lambda M, u, v: (v @ v) ** 0.5) == []
    assert blamed(length, lambda M, u, v: v @ v) == [("value", "no_root")]


def judge_order(student, rng):
    values = list(rng.permutation(5))
    if student(values) != sorted(values):
        yield Finding("sorts", "The result is not in order.")


def test_a_judge_of_one_s_own_has_the_usual_guards():
    exercise = Judged("sort", judge=judge_order, steps=["sorts"])
    assert blamed(exercise, sorted) == []
    assert blamed(exercise, list) == [("sorts", None)]
    assert blamed(exercise, lambda v: v.sort() or v) == [("interface", "mutates_inputs")]
    assert diagnose(exercise, lambda v: v[9]).earned == ()
    with pytest.raises(ValueError, match="a finding names"):
        diagnose(Judged("sort", judge=judge_order, steps=["orders"]), list)


@pytest.fixture
def declare(tmp_path, monkeypatch):
    """Put a module beside the course's declarations."""

    def add(module, name):
        slip = 'Slip("cube_kept", "Cube kept", "Look again.", gives=lambda z: 3 * z**3)'
        source = "from backprop_course.checks.declare import Derivative, Slip\n"
        source += f"EXERCISES = [Derivative({name!r}, of=lambda z: z**3, slips=[{slip}])]"
        (tmp_path / f"{module}.py").write_text(source, encoding="utf-8")

    monkeypatch.setattr(exercises, "__path__", [*exercises.__path__, str(tmp_path)])
    registry.exercises.cache_clear()
    yield add
    registry.exercises.cache_clear()


def test_a_new_file_of_declarations_is_found_by_itself(declare):
    declare("mine", "cube_prime")
    assert blamed("cube_prime", lambda z: 3 * z**2) == []
    assert blamed("cube_prime", lambda z: 3 * z**3) == [("derivative", "cube_kept")]
    assert MISTAKES["cube_kept"].title == "Cube kept"


def test_a_name_cannot_be_declared_twice(declare):
    declare("twice", "backprop")
    with pytest.raises(ValueError, match="declared already"):
        diagnose("backprop", answers.backprop)


def test_sigma_at_an_output_that_has_none_is_named():
    exercise = Backprop("linear_output", activations="hidden", loss=lambda z, y: np.sum(np.cosh(z - y)))
    assert blamed(exercise, variant(lambda a, y: np.sinh(a - y))) == [("output_delta", "sigma_at_output")]


def test_an_overflow_is_set_beside_the_cases_that_work():
    exercise = Value(
        "share",
        cases=lambda rng: ({"z": np.array([0.0, top])} for top in (1, 900)),
        truth=lambda z: 1 / (1 + np.exp(-z)),
    )
    text = str(diagnose(exercise, lambda z: np.exp(z) / (1 + np.exp(z))))
    assert "as large as 900. It is right for other numbers" in text

"""The mistakes that students make in the hardest exercises get their own hint, and no other."""

import pytest

from backprop_course.checks import diagnose
from tests.assignments.answers import ANSWERS, source
from tests.assignments.marking import variables

RADIAL_Z, HUBER_SLOPE = "b - np.sum((x - w) ** 2)", "np.clip(activations[-1] - y, -c, c)"
IN_PLACE = """
    point, slopes = np.array(array, dtype=float), np.zeros(np.shape(array))
    for i in np.ndindex(point.shape):
        point[i] += h
        above = f(point)
        point[i] -= {back}
        slopes[i] = (above - f(point)) / (2 * h)
    return slopes
"""


def findings(exercise, answer, seed):
    ps = next(ps for ps in ANSWERS if exercise in ANSWERS[ps])
    return diagnose(exercise, variables(ps, {exercise: source(ps, exercise, answer)})[exercise], seed).findings


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake"),
    [
        ("radial_gradients", (RADIAL_Z, "b - np.sum(x - w) ** 2"), "radial_square_of_sum"),
        ("radial_gradients", (RADIAL_Z, "w @ x + b"), "radial_as_linear"),
        ("radial_gradients", ANSWERS["ps1_neuron"]["radial_gradients"].pasted, "radial_as_linear"),
        ("radial_gradients", ("z = b - ", "z = b + "), "radial_distance_added"),
        ("huber_backprop", (HUBER_SLOPE, "np.where(abs(r := activations[-1] - y) <= c, r, c)"), "huber_sign_lost"),
        ("huber_backprop", (HUBER_SLOPE, "np.minimum(activations[-1] - y, c)"), "huber_one_sided"),
        (
            "quiet_backprop",
            (
                "grad_a * sigma_prime(zs[i])",
                "weights[i + 1].T @ deltas[0] * sigma_prime(zs[i]) + 2 * lam * activations[i + 1]",
            ),
            "penalty_skips_slope",
        ),
        ("repair_rows", ("/ len(X)", "/ X.size"), "rows_wrong_count"),
        ("repair_stack", ("outer(error, inputs[i])", "outer(error * gains[i], inputs[i])"), "stack_gain_twice"),
        ("repair_packed", ("np.abs(raw) < 10", "raw < 10"), "packed_negative_unrepaired"),
        ("repair_packed", ("np.abs(raw) < 10", "raw > -10"), "packed_positive_unrepaired"),
        ("snake_backprop", (" - np.sin(alpha * z) ** 2 / alpha**2", ""), "alpha_inside_only"),
        ("snake_backprop", ("z * np.sin(2 * alpha * z) / alpha ", ""), "alpha_below_only"),
        ("softmax_backprop", ("softmax(zs[-1]) - y", "activations[-1] - y"), "sigma_for_softmax"),
        ("softmax_backprop", ("softmax(zs[-1]) - y", "softmax(activations[-1]) - y"), "softmax_after_sigma"),
        ("softmax_backprop", ANSWERS["ps4_beyond"]["softmax_backprop"].pasted, "softmax_left_out"),
        ("skip_backprop", ("@ delta + grad_a", "@ delta"), "skip_path_forgotten"),
        ("skip_backprop", ("@ delta + grad_a", "@ delta + delta"), "skip_carries_delta"),
    ],
)
def test_a_slip_is_named_once(exercise, answer, mistake):
    for seed in range(4):
        assert [finding.mistake for finding in findings(exercise, answer, seed)] == [mistake]


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        (IN_PLACE.format(back="2 * h"), "put it back before you move the next."),
        (IN_PLACE.format(back="h"), "steps by `h` each way."),
        (("f(array - nudge)) / (2 * h)", "f(array)) / h"), "steps by `h` each way."),
        (("(2 * h)", "2 * h"), "as `(… / 2) * h`."),
        (("(2 * h)", "h"), "the two points that you compare?"),
        (("(2 * h)", "(-2 * h)"), "subtract from which?"),
        (("    gradient = np", "    h = 1e-5\n    gradient = np"), "the `h` that you are given?"),
        (("return gradient", "return gradient.ravel()"), "the array's shape."),
        (("- f(array - nudge)", "+ f(array - nudge)"), "is not the central difference."),
    ],
)
def test_a_faulty_numerical_gradient_is_told_its_own_mistake_or_none(answer, ending):
    for seed in range(4):
        assert findings("numerical_gradient", answer, seed)[0].message.endswith(ending)

"""Numbers and choices worked by hand."""

import pytest

from backprop_course.checks import CheckFailed, check_form, check_value

FORM = {"delta": (), "w": (2,), "cause": {"saturation", "dead ReLUs"}}
RIGHT = {"delta": 0.1234, "w": [0.9383, 1.7532], "cause": "dead ReLUs"}


def test_the_form_check_says_nothing_of_the_values(capsys):
    check_form("step", RIGHT, FORM)
    said = capsys.readouterr().out
    check_form("step", lambda: {"delta": [9], "w": ((1,), (2,)), "cause": " Saturation"}, FORM)
    assert capsys.readouterr().out == said


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"delta": None}, "`delta` is not filled in"),
        ({"delta": "0,12"}, "`delta` should be one number"),
        ({"delta": float("nan")}, "`delta` should be one number"),
        ({"w": [1, 2, 3]}, "`w` should be 2 numbers"),
        ({"cause": "τ"}, "`cause` should be one of 'dead ReLUs', 'saturation'"),
    ],
)
def test_a_malformed_entry_is_named(change, words):
    with pytest.raises(CheckFailed, match=words):
        check_form("step", RIGHT | change, FORM)


def stub():
    raise NotImplementedError


@pytest.mark.parametrize("blank", [None, ..., {"delta": None, "w": [..., ...]}, stub])
def test_a_blank_is_not_attempted_yet(blank):
    with pytest.raises(CheckFailed, match="not attempted yet"):
        check_form("step", blank, FORM)


def test_values_pass_within_the_stated_rounding_and_are_never_shown():
    check_value("step", {"delta": 0.124, "w": (0.938, 1.753), "cause": "dead relus"}, RIGHT)
    check_value("step", {"delta": 0.123, "w": "not judged"}, {"delta": 0.1234})
    with pytest.raises(CheckFailed, match="`delta` is not right to 3 decimal places") as failure:
        check_value("step", RIGHT | {"delta": 0.125, "cause": "saturation"}, RIGHT)
    assert "0.123" not in str(failure.value)
    assert "ReLU" not in str(failure.value)


def test_no_decimals_means_exact():
    check_value("shape", (3, 4), (3, 4), decimals=0)
    with pytest.raises(CheckFailed):
        check_value("shape", (3, 5), (3, 4), decimals=0)


def test_an_entry_may_follow_from_the_student_s_own_but_not_from_zeros():
    def marked(delta):
        own = {"delta": delta, "w": [1 - delta / 2, 2 - 2 * delta]}
        check_value("step", own, {"w": RIGHT["w"]}, follow=lambda own: {"w": [1, 2] - own["delta"] * [0.5, 2]})

    marked(0.4)
    with pytest.raises(CheckFailed):
        marked(0.0)

"""A case exposes a suspect only if its gradient is really wrong there."""

from dataclasses import replace

import numpy as np
import pytest

from backprop_course.checks import diagnose
from backprop_course.checks.declare import Judged
from backprop_course.checks.exercises.exposing import SUSPECTS
from backprop_course.checks.numerical import mapped
from tests.assignments.marking import variables

each_suspect = pytest.mark.parametrize("name", SUSPECTS)


def awkward(case, rng):
    """The same shapes, with small whole numbers, which land on kinks, or with numbers of any size, which saturate."""
    scale, whole = 10 ** rng.uniform(-3, 2), rng.random() < 0.5

    def redrawn(value):
        if not isinstance(value, (np.ndarray, float)):
            return value
        return rng.integers(-2, 3, np.shape(value)) if whole else scale * rng.uniform(-1, 1, np.shape(value))

    return mapped(redrawn, case) | {"sigma": str(rng.choice(["linear", "relu", "tanh", "logistic"]))}


@each_suspect
def test_no_case_exposes_a_repaired_program(name):
    notebook, rng = variables("ps3_debugging"), np.random.default_rng(0)
    repaired = replace(SUSPECTS[name], gradients=notebook[f"repair_{name}"])
    exercise = Judged("repaired", judge=repaired.judge, steps=("case",))
    for template in (notebook[f"{name}_case"], notebook[f"expose_{name}"]()):
        for _ in range(150):
            case = awkward(template, rng)
            report = diagnose(exercise, lambda case=case: case)
            assert not report.passed, case
            assert "does reach the fault" not in str(report), case


@each_suspect
def test_junk_in_any_place_gets_a_message(name):
    case = variables("ps3_debugging")[f"expose_{name}"]()
    for key in case:
        for junk in (None, ..., "text", [], [[]], {}, [[1], [1, 2]], np.nan, 1e9, np.ones((2, 2, 2, 2)), np.ones(500)):
            (finding,) = diagnose(f"expose_{name}", lambda key=key, junk=junk: case | {key: junk}).findings
            assert f"`{key}" in finding.message or "Keep to 200 numbers" in finding.message


@pytest.mark.parametrize("answer", [None, 3, (1, 2), {"theta": [1, 2]}])
def test_anything_but_the_dictionary_is_told_its_keys(answer):
    assert "`theta`, `x`, `y` and `sigma`" in str(diagnose("expose_packed", lambda: answer))


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"sigma": "tanh"}, "does reach the fault"),
        ({"sigma": "logistic"}, "does reach the fault"),
        ({"x": [-3.0]}, "does reach the fault"),
        ({"theta": [4.0, 0.01]}, "does reach the fault"),
        ({"x": [1.0]}, "below 0.0001, so the fault stays hidden"),
        ({"x": [0.0]}, "below 0.0001, so the fault stays hidden"),
    ],
)
def test_a_case_with_the_right_idea_is_told_so(change, told):
    case = variables("ps3_debugging")["expose_packed"]() | change
    assert told in str(diagnose("expose_packed", lambda: case))


@pytest.mark.parametrize("words", [(3, 0, 3), [3.0, 0.0, 3.0]])
def test_words_on_which_the_program_itself_raises_are_refused(words):
    case = variables("ps3_debugging")["words_case"] | {"words": words}
    assert "`words` should be a list" in str(diagnose("expose_words", lambda: case))


def test_a_case_that_changes_from_call_to_call_is_refused():
    case = variables("ps3_debugging")["expose_words"]()
    assert "Fix the seed" in str(diagnose("expose_words", lambda: case | {"y": 1 + np.random.default_rng().random()}))

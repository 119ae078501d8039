"""The labelled answers, on a few seeds. benchmarks/checker.py measures them on many."""

import numpy as np
import pytest

from backprop_course.checks import diagnose
from backprop_course.checks.mistakes import MISTAKES
from tests.checks import backprop_answers, exercise_answers, forum_styles, other_styles, pairs, student_answers
from tests.checks.corpus import collected
from tests.checks.mutants import backprop_mutants

REPORTED = collected(student_answers)
FURTHER = [backprop_answers.ANSWERS, other_styles.ANSWERS, forum_styles.ANSWERS, exercise_answers.ANSWERS]
RIGHT = [answer for batch in (REPORTED, *FURTHER) for answer in batch if answer.kind is None]


def name(answer):
    return answer.name


@pytest.mark.parametrize("answer", [answer for answer in REPORTED if answer.kind], ids=name)
def test_a_common_mistake_is_located_and_named_and_costs_only_its_own_step(answer):
    for seed in (0, 1, 2):
        report = diagnose("backprop", answer.function, seed)
        assert not report.passed
        assert sorted(finding.mistake for finding in report.findings) == sorted(answer.kind.split("+"))
        assert {finding.step for finding in report.findings} <= set(answer.steps)
        lost = set(report.steps) - set(report.earned)
        if any(finding.excerpt for finding in report.findings):
            assert not report.earned
        elif answer.kind != "broadcast_column_vs_flat":  # which leaves nothing to judge the later steps on
            assert lost == {finding.step for finding in report.findings}


@pytest.mark.parametrize("answer", RIGHT, ids=name)
def test_a_right_answer_earns_every_step(answer):
    for seed in (0, 1, 2, 2**40):
        report = diagnose(answer.exercise, answer.function, seed)
        assert report.passed, str(report)
        assert report.earned == report.steps


@pytest.mark.parametrize("batch", FURTHER, ids=["backprop", "other styles", "forum styles", "other exercises"])
@pytest.mark.parametrize("seed", [0, 1])
def test_further_mistakes_are_all_caught_and_mostly_named(batch, seed):
    wrong = [answer for answer in batch if answer.kind]
    reports = [diagnose(answer.exercise, answer.function, seed) for answer in wrong]
    caught, located, named, misnamed = np.transpose([a.outcome(report) for a, report in zip(wrong, reports)])
    assert [answer.name for answer, ok in zip(wrong, caught) if not ok] == []
    assert [answer.name for answer, ok in zip(wrong, located) if not ok] == []
    assert named.mean() >= 0.8
    assert [answer.name for answer, bad in zip(wrong, misnamed) if bad] == []
    assert {finding.mistake for report in reports for finding in report.findings} <= {None, *MISTAKES}


def test_both_of_two_mistakes_are_found():
    answers = pairs.ANSWERS[1:]
    caught, located, named, misnamed = np.transpose([a.outcome(diagnose("backprop", a.function)) for a in answers])
    assert caught.all()
    assert located.mean() >= 0.98
    assert named.mean() >= 0.9
    assert not misnamed.any()


def test_mutants_are_caught_and_blamed_on_the_equation_that_was_changed():
    answers = list(backprop_mutants())
    caught, located, *_ = np.transpose([a.outcome(diagnose("backprop", a.function)) for a in answers])
    assert len(answers) > 60
    assert caught.all()
    assert [answer.name for answer, ok in zip(answers, located) if not ok] == []


def test_a_right_loop_passes_on_many_seeds_however_it_shuffles():
    loops = [answer for answer in RIGHT if answer.exercise == "train_neuron"]
    assert [
        (a.name, seed) for a in loops for seed in range(40) if not diagnose(a.exercise, a.function, seed).passed
    ] == []

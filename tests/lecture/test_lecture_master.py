"""The master keeps the promises that the docs make, and the live copy is made from it faithfully."""

import re
from copy import deepcopy

import nbformat
import numpy as np
import pytest

import backprop_course as bp
from backprop_course import live
from backprop_course.checks import CheckFailed, diagnose
from backprop_course.course.folder import CourseError
from backprop_course.course.lecture import has_tag, live_copy, slide_type
from tests.lecture.script import minutes, mistakes, notes_of, slides_of, typed_cells
from tests.support.course import ROOT


def by_id(notebook):
    return {cell.id: cell for cell in notebook.cells}


def test_the_live_copy_shows_no_answer_and_no_note(master):
    before = deepcopy(master)
    copy = live_copy(master)
    assert master == before
    nbformat.validate(copy)
    shown = "\n".join(cell.source for cell in copy.cells)
    for cell in typed_cells(master):
        prompt = by_id(copy)[cell.id]
        compile(prompt.source, cell.id, "exec")
        assert prompt.metadata.lecture == {"prompt": prompt.source, "answer": cell.source}
        assert cell.source.splitlines()[-1] not in shown
    for slide in slides_of(master):
        assert notes_of(slide) not in shown
        assert by_id(copy)[slide[0].id].metadata.lecture["notes"] == notes_of(slide)


def test_running_the_master_does_not_change_the_live_copy(master):
    clean = live_copy(master)
    master.metadata.language_info = {"name": "python", "version": "3.13.1"}
    for cell in master.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [nbformat.v4.new_output("stream", text="97.5%")], 7
            cell.metadata.scrolled = True
    assert live_copy(master) == clean


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda nb: by_id(nb)["forward"].update(source="x = 1"), r"'x = 1'.* needs a comment"),
        (lambda nb: by_id(nb)["forward"].update(source="# Type\n" + "x = 1\n" * 9), "9 lines"),
        (lambda nb: nb.cells.remove(by_id(nb)["forward-check"]), "'def forward.* must be tagged `check`"),
        (lambda nb: nb.cells.remove(by_id(nb)["title"]), "no slide comes before it"),
    ],
)
def test_a_faulty_master_is_refused_by_name(master, spoil, message):
    spoil(master)
    with pytest.raises(CourseError, match=message):
        live_copy(master)


def test_three_predictions_come_before_their_answers(master):
    predictions = [slide for slide in slides_of(master) if "**Predict:**" in slide[0].source]
    assert len(predictions) == 3
    for first, *rest in predictions:
        assert first.source.endswith("?")
        assert {slide_type(cell) for cell in rest} == {"notes", "fragment"}


def test_about_25_lines_learn_the_digits_and_each_cell_has_a_one_line_check(master):
    ending = [by_id(master)[name].source for name in ("forward", "backprop", "sgd_step", "learn")]
    assert 22 <= len([line for line in "\n".join(ending).splitlines() if "#" not in line]) <= 28
    checks = [cell for cell in master.cells if has_tag(cell, "check")]
    assert [len(cell.source.splitlines()) for cell in checks] == [1] * len(typed_cells(master))


def test_the_checker_names_both_mistakes_made_on_purpose(master):
    named = []
    for cell, wrong in mistakes(master):
        names = {"np": np}
        exec(f"{by_id(master)['forward'].source}\n{wrong}", names)
        named += [finding.mistake for finding in diagnose(cell.id, names[cell.id]).findings]
    assert len(set(named)) == len(named) == 2
    assert None not in named


def test_the_running_order_in_the_docs_is_that_of_the_notes(master):
    page = (ROOT / "docs" / "lecturers.md").read_text(encoding="utf-8")
    slides, start, total = slides_of(master), 0, np.zeros(2, int)
    for first, last, full, short in re.findall(r"^\| (\d+)–(\d+) \|.*\| (\d+) \| (\d+) \|.*\|$", page, re.MULTILINE):
        assert int(first) == start + 1
        part = np.sum([minutes(slide) for slide in slides[start : int(last)]], axis=0)
        assert list(part) == [int(full), int(short)]
        start, total = int(last), total + part
    assert start == len(slides)
    assert list(total) == [78, 48]
    for first, *rest in slides:
        if has_tag(first, "optional"):
            assert first.source.removeprefix("## ") in page
            assert not any(has_tag(cell, "typed") for cell in rest)  # later code would miss it


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([], "not attempted yet"),
        ([np.zeros((32, 64)), np.zeros((10, 32))], r"It reads \d+\.\d% of 359"),
        ([np.zeros((64, 32)), np.zeros((32, 10))], "can't read the digits"),
        ([np.full((32, 64), np.nan), np.zeros((10, 32))], "can't read the digits"),
    ],
)
def test_a_network_that_has_not_learnt_fails_the_last_check(weights, message):
    with pytest.raises(CheckFailed, match=message):
        live.check_digits(weights, [np.zeros(32), np.zeros(10)], bp.datasets.digits())

"""The lessons are committed clean, and share one form."""

import re

import nbformat
import pytest

from backprop_course.plots import style
from tests.lessons.notebooks import LESSONS, cell, lesson, prose, read

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def test_the_lessons_are_numbered_from_0_to_10():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(11))


@each_lesson
def test_a_lesson_is_committed_without_outputs(path):
    notebook = read(path)

    nbformat.validate(notebook)
    assert (notebook.nbformat, notebook.nbformat_minor, notebook.metadata.kernelspec.name) == (4, 5, "python3")
    assert "widgets" not in notebook.metadata
    assert [each.id for each in notebook.cells if each.get("outputs") or each.get("execution_count")] == []


@each_lesson
def test_cell_ids_are_words(path):
    assert [each.id for each in read(path).cells if not re.fullmatch(r"[a-z]+(-[a-z]+)*", each.id)] == []


@pytest.mark.parametrize("number", range(1, len(LESSONS)))
def test_a_lesson_opens_with_its_aims_and_the_maps_time_and_closes_with_questions_and_a_recap(number):
    opening, *_, quiz, recap = (each.source for each in lesson(number).cells)
    title, minutes = re.search(r"(?s)^# (.+?)\n.*You will be able to.*about (\d+) minutes", opening).groups()

    assert re.search(rf"\| \[{title}\].*\| {minutes} \|", cell(lesson(0), "map").source)
    assert quiz.startswith("## Test yourself")
    assert quiz.count("<details>") == len(re.findall(r"\*\*\d\.\*\*", quiz)) >= 3
    assert recap.startswith("## Recap")


def test_equations_use_the_colours_of_the_figures():
    used = {colour for path in LESSONS for colour in re.findall(r"\\color\{(.*?)\}", prose(read(path)))}

    assert used == {style.LOSS, style.SLOPE, style.INPUT}


def test_lesson_6_trains_with_the_backprop_that_lesson_5_derived_and_checked():
    assert cell(lesson(6), "backprop").source == cell(lesson(5), "backprop").source

"""Matching on the real assignments, under random edits that lose no work. No kernel is needed."""

import json
import random
import subprocess
import sys

import pytest

from backprop_course.course.cells import is_answer, name_of
from backprop_course.course.folder import Course
from backprop_course.course.grade import grade
from backprop_course.course.grading.master import load_master
from backprop_course.course.grading.matching import match_cells
from backprop_course.course.grading.results import read_results
from backprop_course.course.grading.submitted import read_submitted
from backprop_course.course.notebooks import read_notebook
from backprop_course.course.release import student_version
from backprop_course.course.stamp import fingerprint
from tests.grading.classroom import Work
from tests.support.course import ROOT

COURSE = Course(ROOT)


def model_answers(assignment):
    cells = filter(is_answer, read_notebook(COURSE.master(assignment)).cells)
    return {name_of(cell): cell.source if cell.cell_type == "code" else f"My view of {cell.id}." for cell in cells}


def edited(release, answers, rng):
    work = Work(release, answers)
    code = [name for name in answers if work[name]["cell_type"] == "code"]
    read_only = [name_of(cell) for cell in release.cells if not is_answer(cell)]
    stubs = {name_of(cell): cell.source for cell in release.cells}
    for name in rng.sample(code, 4):
        elsewhere = rng.choice(read_only)
        match rng.randrange(6):
            case 0:
                work.paste(name, elsewhere)
            case 1:
                work.paste(name, elsewhere, stubs[name])
            case 2:
                work.move(name, elsewhere)
            case 3:
                work.retype(name, "raw")
            case 4:
                work.set(name, stubs[name]).add(elsewhere, answers[name])
            case 5:
                work.delete(name).add(elsewhere, answers[name])
    work.add(rng.choice(read_only), "mine = 1")
    work.paste(rng.choice(read_only), rng.choice(read_only))
    work.delete(*rng.sample(read_only, 3))
    return rng.choice([lambda: work, work.strip, work.through_colab])()


def matched(work, release, tmp_path):
    (tmp_path / "work.ipynb").write_bytes(work.bytes())
    return match_cells(read_submitted(tmp_path / "work.ipynb").cells, release.cells)


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_every_answer_is_found_whatever_was_done_around_it(assignment, tmp_path):
    release, answers = load_master(COURSE, assignment).release, model_answers(assignment)
    uncertain = 0
    for seed in range(60):
        match = matched(edited(release, answers, random.Random(seed)), release, tmp_path)
        # A written answer that has lost both its label and its place is left to the instructor.
        assert match.answers == {name: text for name, text in answers.items() if name not in match.uncertain}, seed
        uncertain += len(match.uncertain)
        assert [piece.name for piece in match.pieces if piece.name] == list(map(name_of, release.cells)), seed
        assert "mine = 1" in [piece.source for piece in match.pieces], seed
    assert uncertain <= 3


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_a_blank_has_no_answers_and_no_other_assignment_passes_for_this_one(assignment, tmp_path):
    release = load_master(COURSE, assignment).release
    assert fingerprint(release) == fingerprint(student_version(COURSE, assignment))
    assert matched(Work(release, {}).strip(), release, tmp_path).answers == {}
    for other in set(COURSE.assignments()) - {assignment}:
        work = Work(load_master(COURSE, other).release, model_answers(other)).strip()
        assert 2 * len(matched(work, release, tmp_path).missing) > len(release.cells), other


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_edited_model_answers_earn_every_automatic_mark(assignment, course):
    course, answers = Course(course), model_answers(assignment)
    release = load_master(course, assignment).release
    for seed in range(3):
        folder = course.root / "submitted" / f"seed{seed}" / assignment
        folder.mkdir(parents=True)
        (folder / "work.ipynb").write_bytes(edited(release, answers, random.Random(seed)).bytes())
    grade(course, assignment)
    for result in read_results(course, load_master(course, assignment)):
        assert {mark.passed for mark in result.marks if not mark.written} == {True}
        assert result.flags == ()


def test_any_json_is_read_without_a_crash(room, tmp_path):
    rng, junk = random.Random(0), [None, 3, "text", [], [1, None], {}, {"grade_id": {}}, [[]], "\0", "(" * 500]
    for _ in range(300):
        work = room.solved()
        for cell in rng.sample(work.cells, 4):
            target = rng.choice([cell, cell["metadata"], cell["metadata"]["nbgrader"]])
            target[rng.choice([*target, "outputs", "attachments"])] = json.loads(json.dumps(rng.choice(junk)))
        match = matched(work, room.release, tmp_path)
        assert [piece.name for piece in match.pieces if piece.name] == list(map(name_of, room.release.cells))


def test_matching_and_running_import_nothing_heavy():
    modules = ", ".join(f"backprop_course.course.grading.{name}" for name in ("matching", "execution", "verdicts"))
    check = (
        f"import sys, {modules}; sys.exit(bool({{'nbgrader', 'nbformat', 'nbconvert', 'IPython'}} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0

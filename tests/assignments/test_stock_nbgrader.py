"""The masters are ordinary nbgrader notebooks: with real kernels and none of our settings, they give the same marks."""

import shutil
from collections import Counter

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from tests.assignments.answers import ANSWERS, source
from tests.assignments.marking import ASSIGNMENTS, answer_cells, lost, points, run
from tests.support.course import ROOT


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
@pytest.mark.parametrize("ps", ASSIGNMENTS)
def test_a_master_a_blank_and_a_mixture(ps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "solutions" / ps, tmp_path / "source" / ps, ignore=shutil.ignore_patterns(".*"))
    api = NbGraderAPI(CourseDirectory(root=str(tmp_path), course_id="stock"))
    api.config.Execute.timeout = 300
    generated = api.generate_assignment(ps)
    assert generated["success"], generated

    mixture = {
        exercise: source(ps, exercise, answers.right[0] if i % 2 else answers.wrong[0])
        for i, (exercise, answers) in enumerate(ANSWERS[ps].items())
    }
    for student, sources, expected in (
        ("master", answer_cells(ps), points(ps)),
        ("blank", {}, Counter()),
        ("mixture", mixture, points(ps) - lost(ps, run(ps, mixture))),
    ):
        notebook = nbformat.read(tmp_path / "release" / ps / f"{ps}.ipynb", as_version=4)
        for cell in notebook.cells:
            cell.source = sources.get(cell.id, cell.source)
        folder = tmp_path / "submitted" / student / ps
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / f"{ps}.ipynb")
        graded = api.autograde(ps, student)
        assert graded["success"], graded

        earned = Counter()
        with api.gradebook as gradebook:
            for grade in gradebook.find_submission_notebook(ps, ps, student).grades:
                earned[grade.name.partition("-")[0]] += grade.score
        assert +earned == expected, student

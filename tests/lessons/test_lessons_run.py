"""The lessons assert their own claims, so running them tests what they say."""

import re
from pathlib import Path

import nbformat
import pytest

from tests.lessons.notebooks import LESSONS, cell, lesson, printed, read, run

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")  # where Debian's package puts it


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_offline_and_quietly_and_shows_its_pictures(path, tmp_path):
    notebook = run(read(path), tmp_path)

    assert printed(notebook, "stderr") == ""
    assert not re.search(r"\b(nan|inf)\b|np\.(float|int)64", printed(notebook, "stdout"))
    assert list(tmp_path.iterdir()) == []
    for each in notebook.cells:
        shown = [output.data for output in each.get("outputs", []) if "data" in output]
        assert not any("Axes" in data.get("text/plain", "") and len(data) == 1 for data in shown), each.id
        draws = each.cell_type == "code" and re.search(r"\b(plots|widgets)\.\w+\(", each.source)
        if draws and each.id != "fashion-code":
            assert any("image/png" in data for data in shown), each.id


def test_a_warning_would_be_noticed(tmp_path):
    source = "import warnings; warnings.warn('old', PendingDeprecationWarning)"
    notebook = run(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), tmp_path)

    assert "old" in printed(notebook, "stderr")


def test_the_optional_fashion_section_scores_what_the_lesson_says(tmp_path):
    if not FASHION_MNIST.is_dir():
        pytest.skip("needs Debian's dataset-fashion-mnist")
    notebook = lesson(9)
    promised = int(re.search(r"about (\d+)%", cell(notebook, "fashion").source)[1])
    optional = cell(notebook, "fashion-code")
    optional.source = optional.source.replace("= None", f"= {str(FASHION_MNIST)!r}")
    notebook.cells = [cell(notebook, "imports"), optional]

    scored = float(re.search(r"test accuracy: ([\d.]+)%", printed(run(notebook, tmp_path), "stdout"))[1])

    assert scored == pytest.approx(promised, abs=2)
    assert any("image/png" in output.get("data", {}) for output in optional.outputs)

"""nbgrader's Assignment List and Validate button, in a real browser, in a folder with no instructor's files."""

import sys

import pytest

from tests.support.course import run, solve
from tests.support.lab import JupyterLab

PS1 = "ps1_neuron/ps1_neuron.ipynb"


def validate(lab):
    lab.open(PS1)
    lab.page.get_by_text("Validate", exact=True).click()
    return lab.page.locator(".jp-Dialog").inner_text()


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not work on Windows")
def test_fetch_validate_and_submit(course, tmp_path, chromium):
    exchange, home = tmp_path / "exchange", tmp_path / "student"
    settings = f"c = get_config()\nc.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'ml'\n"
    exchange.mkdir()
    home.mkdir()
    (home / "nbgrader_config.py").write_text(settings, encoding="utf-8")
    released = run(
        "nbgrader", "release_assignment", "ps1_neuron", "--course=ml", f"--Exchange.root={exchange}", cwd=course
    )
    assert released.returncode == 0, released.stdout

    with JupyterLab(home) as lab:
        lab.page.goto(f"{lab.url}lab?token={lab.token}")
        lab.page.get_by_role("menuitem", name="Nbgrader").click()
        lab.page.get_by_role("menuitem", name="Assignment List").click()
        lab.page.get_by_role("button", name="Fetch", exact=True).click()
        lab.page.get_by_role("button", name="Submit").click()
        lab.page.get_by_role("button", name="Fetch Feedback").wait_for()
        assert len(list(exchange.glob("ml/inbound/*/ps1_neuron.ipynb"))) == 1

        assert "failed" in validate(lab)
        solve(home / PS1, course / "solutions" / PS1)
        assert "Success" in validate(lab)

"""What students are given: the bundle, the wheel and the sdist, and the course that each puts in a folder."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import nbformat
import pytest

from tests.support.course import ROOT, backprop, copy_checkout, run, solve
from tests.support.lab import JupyterLab

PS1 = "ps1_neuron/ps1_neuron.ipynb"
NOTIFICATIONS = "@jupyterlab/apputils-extension:notification"
FIRST_LESSON = ".jp-NotebookPanel h1"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("checkout") / "mon dépôt")


def assert_no_solutions(files):
    assert any(name.endswith(f"assignments/{PS1}") for name in files)
    assert any(name.endswith("notebooks/10_beyond.ipynb") for name in files)
    for name, content in files.items():
        assert not {"solutions", "tests", "examples", "lecture", "gradebook.db"} & set(name.split("/")), name
        if name.endswith(".ipynb"):
            assert b"BEGIN SOLUTION" not in content, name
            assert b"BEGIN HIDDEN" not in content, name


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_bundle_unpacked_in_an_empty_folder_starts_and_runs(tmp_path, chromium):
    teacher = copy_checkout(tmp_path / "teacher")
    solve(teacher / "assignments" / PS1, teacher / "solutions" / PS1)  # an instructor tried it out
    for copy in ("-Copy1", " (2)", " copy", "_solved"):
        shutil.copy(teacher / "solutions" / PS1, teacher / f"notebooks/03_single_neuron{copy}.ipynb")
    assert backprop("bundle", cwd=teacher).returncode == 0
    assert_no_solutions(unzipped(teacher / "dist/backprop-course.zip"))
    assert "Someone has worked in" in run("build", "--wheel", cwd=teacher).stdout

    with zipfile.ZipFile(teacher / "dist/backprop-course.zip") as archive:
        archive.extractall(tmp_path / "Zoë's files")
    folder = tmp_path / "Zoë's files/backprop-course"
    with JupyterLab(folder, command=[sys.executable, "start.py"]) as lab:  # a real install, from nothing
        lab.page.goto(f"{lab.url}?token={lab.token}")
        assert "Start here" in lab.page.inner_text(FIRST_LESSON)
        assert "backprop_course.course.server | extension was successfully loaded" in lab.log.read_text("utf-8")
        settings = lab.page.request.get(f"{lab.url}lab/api/settings/{NOTIFICATIONS}?token={lab.token}").json()
        assert settings["schema"]["properties"]["fetchNews"]["default"] == "false"  # or a pop-up would ask
        lab.open("notebooks/03_single_neuron.ipynb")
        lab.run_all()
        lab.page.wait_for_selector(".bp-neuron_training img.bp-picture")
        assert lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    solve(folder / "assignments" / PS1, ROOT / "solutions" / PS1)
    result = run("start", "check", f"assignments/{PS1}", cwd=folder)
    assert result.returncode == 0, result.stdout
    assert "Installing" not in result.stdout


def test_the_wheel_and_the_sdist_hold_the_course_and_no_solutions(checkout):
    assert run("build", cwd=checkout).returncode == 0  # the sdist, and then a wheel made from it
    assert_no_solutions(unzipped(next(checkout.glob("dist/*.whl"))))
    with tarfile.open(next(checkout.glob("dist/*.tar.gz"))) as sdist:
        assert_no_solutions({entry.name: sdist.extractfile(entry).read() for entry in sdist if entry.isfile()})


def test_installed_from_git_lab_fills_a_folder_and_never_overwrites_work(checkout, tmp_path, chromium, monkeypatch):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "test"]):
        subprocess.run([*git, *step], cwd=checkout, check=True, capture_output=True)
    installed = run("pip", "install", "--no-deps", "--target=site", f"git+{checkout.as_uri()}", cwd=tmp_path)
    assert installed.returncode == 0, installed.stdout
    assert (tmp_path / "site/backprop_course/material/assignments" / PS1).is_file()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)

    folder = tmp_path / "my coursé"
    work = {"notebooks/01_sgd.ipynb": nbformat.writes(nbformat.v4.new_notebook()), f"assignments/{PS1}": "{ cut off"}
    for name, text in work.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text, encoding="utf-8")
    with JupyterLab(tmp_path, command=[sys.executable, "-m", "backprop_course", "lab", folder.name]) as lab:
        lab.page.goto(f"{lab.url}?token={lab.token}")
        assert "Start here" in lab.page.inner_text(FIRST_LESSON)
    assert len(list(folder.glob("assignments/*/*.ipynb"))) == 4
    assert {name: (folder / name).read_text(encoding="utf-8") for name in work} == work
    assert "not attempted yet" in backprop("check", "assignments/ps4_beyond/ps4_beyond.ipynb", cwd=folder).stdout

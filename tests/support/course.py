"""Copies of the course to work on, and the `backprop` command as a user runs it."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]


def copy_course(folder):
    """What a fresh clone holds of the course itself. The library is the installed one."""
    for name in ("notebooks", "solutions", "assignments"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(".*"))
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    return folder


def run(module, *arguments, cwd, **options):
    """`python -m MODULE ARGUMENTS`, with both of its streams in `.stdout`."""
    command = [sys.executable, "-X", "utf8", "-m", module, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    )


def backprop(*arguments, cwd, **options):
    return run("backprop_course", *arguments, cwd=cwd, **options)


def copy_checkout(folder):
    """A whole fresh clone, but with the work tree's changes in it."""
    names = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard", "-z"], cwd=ROOT, encoding="utf-8")
    for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder


def solve(release, master, leave=()):
    """Type the master's answers into a student's notebook, but for the exercises in `leave`. Gives the notebook."""
    notebook = nbformat.read(release, 4)
    answers = {cell.id: cell.source for cell in nbformat.read(master, 4).cells}
    for cell in notebook.cells:
        if cell.metadata.nbgrader.solution and cell.id not in leave:
            cell.source = answers[cell.id]
    nbformat.write(notebook, release)
    return notebook

"""Copies of the course to work on, and the `backprop` command as a user runs it."""

import shutil
import subprocess
import sys
from pathlib import Path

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

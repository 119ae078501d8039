"""Start-up, `build`, `bundle` and `check`, as their users call them, at the usual size and at ten times it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import nbformat

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the tests' copies of the course

import start
from tests.support.course import copy_checkout, solve
from tests.support.lab import JupyterLab

PS2 = "ps2_backprop/ps2_backprop.ipynb"


def seconds(*arguments, cwd, rounds=3):
    """The best time of `python ARGUMENTS`, in the environment that start.py made."""
    times = []
    for _ in range(rounds):
        began = perf_counter()
        subprocess.run(
            [cwd / start.PYTHON.relative_to(start.ROOT), *arguments], cwd=cwd, check=True, capture_output=True
        )
        times.append(perf_counter() - began)
    return min(times)


def time_to_first_lesson(root):
    began = perf_counter()
    with JupyterLab(root, command=[sys.executable, "start.py"]) as lab:
        lab.page.goto(f"{lab.url}?token={lab.token}")
        lab.page.wait_for_selector(".jp-NotebookPanel h1")
        return perf_counter() - began


def commands(root):
    check = ("check", "handed-in.ipynb")
    runs = {"build": ("build",), "build --check": ("build", "--check"), "bundle": ("bundle",), "check": check}
    return {name: seconds("-m", "backprop_course", *arguments, cwd=root) for name, arguments in runs.items()}


def grow(root):
    """Ten times the assignments, and ten times the cells in the notebook to check."""
    for master in list(root.glob("solutions/*/*.ipynb")):
        for name in (f"copy{i}_{master.stem}" for i in range(9)):
            (root / "solutions" / name).mkdir()
            shutil.copy(master, root / "solutions" / name / f"{name}.ipynb")
    notebook = nbformat.read(root / "handed-in.ipynb", 4)
    notebook.cells += [nbformat.v4.new_code_cell(f"print({i} ** 2)") for i in range(9 * len(notebook.cells))]
    nbformat.write(notebook, root / "handed-in.ipynb")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        root = copy_checkout(Path(folder))
        print("| Start-up | Seconds |\n|---|---|")
        print(f"| First `python start.py`, to the lesson on screen | {time_to_first_lesson(root):.1f} |")
        print(f"| Second `python start.py`, likewise | {time_to_first_lesson(root):.1f} |")
        for module in ("numpy", "backprop_course"):
            print(f"| `import {module}` | {seconds('-c', f'import {module}', cwd=root, rounds=20):.3f} |")
        print(f"| `backprop --help` | {seconds('-m', 'backprop_course', '--help', cwd=root, rounds=20):.3f} |")

        solve(shutil.copy(root / "assignments" / PS2, root / "handed-in.ipynb"), root / "solutions" / PS2)
        usual = commands(root)
        grow(root)
        print("\n| Command | Usual size, s | Ten times, s |\n|---|---|---|")
        for name, large in commands(root).items():
            print(f"| `backprop {name}` | {usual[name]:.2f} | {large:.2f} |")

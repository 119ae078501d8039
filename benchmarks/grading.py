"""`backprop grade`, confined, against `nbgrader autograde` with stock settings, on made-up classes for ps2_backprop.

Both are timed as commands, start-up included, from a gradebook that knows the assignment. No submission hangs: one
that did would cost each of them its time limit. Needs Linux.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from copy import deepcopy
from pathlib import Path

from nbgrader.api import Gradebook

from backprop_course.course.cells import is_answer
from backprop_course.course.folder import Course
from backprop_course.course.notebooks import read_notebook
from backprop_course.course.release import student_version

ROOT = Path(__file__).parents[1]
PS = "ps2_backprop"
STOCK_SETTINGS = """c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "assignments"
"""
SLIPS = [
    ("2 * ", ""),
    (".T @", " @"),
    ("zs[i]", "activations[i + 1]"),
    (" + b", ""),
    (" - tau", " + tau"),
    ("20", "21"),
]


def submission(release, master, rng):
    """A student's notebook, and whether it is clean: one that stock nbgrader has no trouble with."""
    notebook = deepcopy(release)
    slip_rate, blank_rate = rng.choice([(0, 0), (0.15, 0), (0.3, 0.05), (0.5, 0.3)])
    for cell, solved in zip(notebook.cells, master.cells):
        if is_answer(cell) and rng.random() >= blank_rate:
            cell.source = solved.source if cell.cell_type == "code" else "Paths share their later parts. " * 20
            slips = [slip for slip in SLIPS if slip[0] in cell.source]
            if slips and rng.random() < slip_rate:
                cell.source = cell.source.replace(*rng.choice(slips))
    scratch = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    for number in range(rng.randrange(4)):
        source = f"trial = np.linspace(0, 1, {rng.randrange(5, 50)})\nprint(np.outer(trial, trial).sum())"
        notebook.cells.insert(rng.randrange(3, len(notebook.cells)), scratch | {"id": f"own{number}", "source": source})
    mishap = rng.choice(["metadata lost", "test deleted", "set-up deleted", *[None] * 12])
    if mishap == "metadata lost":
        notebook.cells = [cell | {"metadata": {}} for cell in notebook.cells]
    elif mishap:
        deleted = "setup" if mishap == "set-up deleted" else "hidden_delta-test"
        notebook.cells = [cell for cell in notebook.cells if cell["id"] != deleted]
    return notebook, mishap is None


def make_class(root, size, stock):
    """Gives the students whose notebooks are clean. The same size gives the same class."""
    shutil.copytree(ROOT / "solutions" / PS, root / "solutions" / PS)
    settings = STOCK_SETTINGS if stock else (ROOT / "nbgrader_config.py").read_text(encoding="utf-8")
    (root / "nbgrader_config.py").write_text(settings, encoding="utf-8")
    command(root, "nbgrader", "generate_assignment", PS)
    course, clean = Course(ROOT), []
    release, master = student_version(course, PS), read_notebook(course.master(PS))
    for number in range(size):
        notebook, is_clean = submission(release, master, random.Random(number))
        folder = root / "submitted" / f"s{number:03}" / PS
        folder.mkdir(parents=True)
        (folder / f"{PS}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
        clean += [folder.parent.name] * is_clean
    return clean


def command(root, *arguments):
    """The seconds that it took, and the peak memory of its largest process in MB."""
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    with (root / "log.txt").open("w", encoding="utf-8") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", *arguments], cwd=root, env=environment, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((root / "log.txt").read_text(encoding="utf-8"))
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def scores(root, students):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        notebooks = (gradebook.find_submission_notebook(PS, PS, student) for student in students)
        return [{grade.name: grade.auto_score for grade in notebook.grades} for notebook in notebooks]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=60, help="submissions in the smaller class")
    size = parser.parse_args().size
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as folder:
        stock, ours, large = (Path(folder, name) for name in ("stock", "ours", "large"))
        clean = make_class(stock, size, stock=True)
        make_class(ours, size, stock=False)
        make_class(large, 10 * size, stock=False)
        rows = [
            ("`nbgrader autograde`, stock", size, *command(stock, "nbgrader", "autograde", PS)),
            ("`backprop grade`", size, *command(ours, "backprop_course", "grade", PS)),
            ("`backprop grade`", 10 * size, *command(large, "backprop_course", "grade", PS)),
            ("`backprop grade` again, nothing changed", size, *command(ours, "backprop_course", "grade", PS)),
        ]
        theirs, mine = scores(stock, clean), scores(ours, clean)

    print("| Command | Submissions | Seconds | Each, ms | Peak memory, MB |\n|---|---:|---:|---:|---:|")
    for name, count, seconds, memory in rows:
        print(f"| {name} | {count} | {seconds:.1f} | {1000 * seconds / count:.0f} | {memory:.0f} |")
    totals = {sum(filter(None, marks.values())) for marks in mine}
    print(f"\nOn {len(os.sched_getaffinity(0))} cores: {rows[0][2] / rows[1][2]:.1f} times as fast as stock nbgrader.")
    print(f"Ten times the class takes {rows[2][2] / rows[1][2]:.1f} times as long.")
    same = sum(a == b for a, b in zip(theirs, mine))
    print(
        f"Every cell's mark is the same on {same} of {len(clean)} clean submissions ({len(totals)} different totals)."
    )


if __name__ == "__main__":
    main()

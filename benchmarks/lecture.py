"""How soon a lecturer is back after a kernel restart: from Alt+R to the slide drawn again, in a real browser."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the browser that the tests use

from backprop_course.course.notebooks import read_notebook
from tests.lecture.script import typed_cells
from tests.lecture.slides import MASTER, Slides
from tests.support.course import copy_course
from tests.support.lab import JupyterLab

REPEATS = 3


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def show(label, times):
    print(f"| {label} | {statistics.median(times):.1f} s | {max(times):.1f} s |", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder, JupyterLab(copy_course(Path(folder))) as lab:
        slides = Slides(lab)

        def restart_and_catch_up():
            slides.press("Alt+r")
            lab.page.locator(".Toastify__toast", has_text="Caught up").wait_for()
            slides.settle()

        def row(label, cell):
            slides.go(cell)
            slides.settle()
            times = []
            for _ in range(REPEATS):
                times.append(seconds(restart_and_catch_up))
                assert slides.told("Caught up") == "Caught up.", "typed code was replaced, so it was not all timed"
            show(label, times)

        def restart_and_run_all():
            lab.page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
            lab.run_all()

        print(f"| Back after a restart (target: 10 s) | Median of {REPEATS} | Slowest |\n|---|--:|--:|")
        row("The τ widget", "tau")
        row("The playground", "playground")
        row("The last figure, with the digits learnt again", "result")
        for cell in typed_cells(read_notebook(lab.folder / MASTER)):
            slides.go(cell.id)
            slides.retype(f"{cell.source}  # in my own words")
        row("The same, with every cell typed, so that each is checked too", "result")
        show("For comparison: restart, then Run All", [seconds(restart_and_run_all) for _ in range(REPEATS)])


if __name__ == "__main__":
    main()

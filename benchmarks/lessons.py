"""How long each lesson takes, from starting a fresh kernel to its last output. The limit is 10 s."""

import statistics
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
REPEATS = 3


def cell_times(path: Path) -> dict[str, float]:
    """The seconds that the kernel takes to start, and then that each code cell takes, in one run."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
        client.reset_execution_trackers()
        began = time.perf_counter()
        with client.setup_kernel():
            times = {"kernel start": time.perf_counter() - began}
            for index, cell in enumerate(notebook.cells):
                if cell.cell_type == "code":
                    began = time.perf_counter()
                    client.execute_cell(cell, index)
                    times[cell.id] = time.perf_counter() - began
    return times


def main() -> None:
    print(f"| Lesson | Seconds, median of {REPEATS} | Of which kernel start and imports | Slowest other cell |")
    print("|---|--:|--:|---|")
    for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
        runs = [cell_times(path) for _ in range(REPEATS)]
        total = statistics.median(sum(run.values()) for run in runs)
        times = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
        set_up = times.pop("kernel start") + times.pop("imports")
        slowest = max(times, key=times.__getitem__)
        print(f"| {path.stem} | {total:.1f} | {set_up:.1f} | `{slowest}`, {times[slowest]:.2f} s |", flush=True)


if __name__ == "__main__":
    main()

"""How quickly the widgets answer in a real JupyterLab and Chromium, from the key press to the new picture."""

import statistics
import sys
import tempfile
import uuid
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the browser that the tests use

from tests.support.lab import JupyterLab
from tests.widgets.driving import NAMES, controls, count_pictures, open_cells, operate, run_cell, show

MOVES, REPEATS, FRAMES = 24, 5, 150

DATA = "data = bp.datasets.blobs({n}, noise=0.42, test_fraction=0)\nX, Y = data.X_train, data.Y_train\n"
OURS = "widgets.neuron_training(data=(X, Y), tau=0.001)"
# The usual way, on the same data and values of τ. It draws two panels where the widget draws three.
INTERACT = """
import ipywidgets
import matplotlib.pyplot as plt

taus = [digits * 10.0**power for power in range(-3, 2) for digits in (1, 1.5, 2, 3, 5, 7)]

@ipywidgets.interact(tau=ipywidgets.SelectionSlider(options=taus))
def train(tau):
    run = bp.sgd(bp.Network.random([2, 1]), X, Y, tau, epochs=30, progress=False)
    left, right = plt.subplots(1, 2, figsize=(9, 3.25))[1]
    left.semilogy(run.losses)
    left.set(xlabel="epoch", ylabel="mean loss")
    plots.decision_map(run.network, X, Y, right)
    plt.show()
"""
PLAYGROUNDS = {
    "default": "",
    "batch size 1": "batch_size=1",
    "the student's `backprop`": "backprop=mine",
    "2,000 samples (ten times)": "data=bp.datasets.circles(2000)",
    "six layers of eight (the largest)": "hidden=[8] * 6",
}
# Ten times the usual steps, samples or weights, or the most that the widget takes.
LARGE = {
    "sgd_path": ("30 epochs", "epochs=30"),
    "neuron_training": ("1,000 samples", "data=bp.datasets.blobs(1000, noise=0.42, test_fraction=0)"),
    "forward_diagram": ("5-5-5-5-5", "bp.Network.random([5] * 5)"),
    "stepper": ("5-5-5-5-5", "bp.Network.random([5] * 5)"),
    "playground": ("2,000 samples", "data=bp.datasets.circles(2000)"),
    "gradient_flow": ("20 layers of 32", "depth=20, width=32"),
}
STUDENTS = """
def mine(weights, biases, x, y, sigma, sigma_prime):
    z, a = [], [x]
    for W, b in zip(weights, biases):
        z.append(W @ a[-1] + b)
        a.append(sigma(z[-1]))
    delta = [2 * (a[-1] - y) * sigma_prime(z[-1])]
    for l in range(len(z) - 1, 0, -1):
        delta.insert(0, weights[l].T @ delta[0] * sigma_prime(z[l - 1]))
    return [np.outer(d, before) for d, before in zip(delta, a)], delta
"""
# Sets window.painted to a promise of the milliseconds from the next key press until the next picture that matches is
# decoded, and until the start of the browser's frame after that. It reaches the screen at about one or the other.
TIME_THE_PICTURE = """(cell, selector) => {
    let began;
    window.addEventListener("keydown", () => { began = performance.now(); }, {capture: true, once: true});
    window.painted = new Promise(resolve => cell.addEventListener("load", async function loaded({target}) {
        if (!target.matches(selector)) return;
        cell.removeEventListener("load", loaded, true);
        await target.decode();
        const decoded = performance.now() - began;
        requestAnimationFrame(() => resolve([decoded, performance.now() - began]));
    }, true));
}"""


def time_key(lab: JupyterLab, key: str, selector: str = "img") -> list[float]:
    lab.cell(1).evaluate(TIME_THE_PICTURE, selector)
    lab.page.keyboard.press(key)
    milliseconds = lab.page.evaluate("window.painted")
    lab.wait_for_kernel()
    return milliseconds


def tau_move(lab: JupyterLab, source: str) -> list[float]:
    """The medians over moves to values of τ that have not been shown before."""
    output = run_cell(lab, 1, source)
    output.locator(".jupyter-widgets img, img.bp-picture").first.evaluate("image => image.decode()")
    output.locator(".noUi-handle").focus()
    return list(map(statistics.median, zip(*(time_key(lab, "ArrowRight") for _ in range(MOVES)))))


def first_picture(lab: JupyterLab, call: str) -> float:
    """From Ctrl+Enter on the cell to the live widget's picture, the first time in a new kernel and page."""
    open_cells(lab, f"{uuid.uuid4()}.ipynb", f"widgets.{call}")
    lab.cell(1).locator(".cm-content").click()
    lab.page.keyboard.down("ControlOrMeta")
    _, milliseconds = time_key(lab, "Enter", "img.bp-picture")
    lab.page.keyboard.up("ControlOrMeta")
    return milliseconds


def each_control(lab: JupyterLab, call: str) -> str:
    """The table's two cells for this call. Each control starts from a new widget."""
    first, cells = first_picture(lab, call), []
    for name, control in controls(lab.page.locator(".bp-widget")).items():
        widget = show(lab, 1)
        if name == "play" or control.locator("select:disabled").count():
            continue
        times = [operate(widget, control) for _ in range(REPEATS)]
        cells.append(f"{name} {statistics.median(times):.0f} ({max(times):.0f})")
    lab.page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    return f"{first:.0f} ms | {', '.join(cells)}"


def frame_rate(lab: JupyterLab, arguments: str) -> float:
    widget = show(lab, 1, f"{STUDENTS}widgets.playground({arguments})")
    count_pictures(widget)
    widget.get_by_role("button", name="Play").click()
    lab.page.wait_for_function(f"window.pictures.length > {FRAMES}", polling=200)
    times = lab.page.evaluate("window.pictures")
    widget.get_by_role("button", name="Pause").click()
    return 1000 * FRAMES / (times[FRAMES] - times[0])


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, JupyterLab(folder) as lab:
        open_cells(lab, "benchmark.ipynb", "")
        print("| τ slider to new picture | `neuron_training` | `interact` | Times quicker |\n|---|--:|--:|--:|")
        for n in (100, 1000):
            both = [tau_move(lab, DATA.format(n=n) + source) for source in (OURS, INTERACT)]
            for until, ours, theirs in zip(("decoded", "the next frame"), *both):
                print(f"| {n:,} samples, until {until} | {ours:.0f} ms | {theirs:.0f} ms | {theirs / ours:.1f} |")

        print("\n| Playground | Frames a second |\n|---|--:|")
        for label, arguments in PLAYGROUNDS.items():
            print(f"| {label} | {frame_rate(lab, arguments):.0f} |")

        print("\n| Widget | First picture | Each control: median ms (slowest) |\n|---|--:|---|")
        for name in NAMES:
            print(f"| `{name}` | {each_control(lab, f'{name}()')} |", flush=True)
            if name in LARGE:
                size, arguments = LARGE[name]
                print(f"| `{name}`, {size} | {each_control(lab, f'{name}({arguments})')} |", flush=True)


if __name__ == "__main__":
    main()

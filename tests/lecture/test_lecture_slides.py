"""The lecture as it is given: JupyterLab, Chromium at 1280 × 720, and no outside address in reach."""

import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from backprop_course.checks import REPORT_MIME
from backprop_course.course.lecture import has_tag, slide_type
from backprop_course.plots import style
from backprop_course.widgets.canvas import WIDTH
from tests.lecture.script import mistakes, slides_of, typed_cells
from tests.lecture.slides import LIVE, MASTER, Slides
from tests.support.course import backprop
from tests.widgets.driving import operate

FINAL_WEIGHTS = "print(repr([float(abs(array).sum()) for array in W + b]))"
OWN_SLOPE = """\
def logistic(z):
    return 1 / (1 + np.exp(-z))
def logistic_prime(z):
    return 0.25 / np.cosh(z / 2) ** 2"""


@pytest.fixture
def slides(lab, request):
    """An untouched live copy, being presented."""
    copy = f"notebooks/lecture/{request.node.name}.ipynb"
    shutil.copy(lab.folder / LIVE, lab.folder / copy)
    yield Slides(lab, copy)
    lab.page.evaluate("() => window.jupyterapp.serviceManager.sessions.shutdownAll()")
    assert lab.outside == []


def results(cells):
    """What each check said."""
    return {
        cell["id"]: [
            output["data"]["text/plain"] for output in cell["outputs"] if REPORT_MIME in output.get("data", {})
        ]
        for cell in cells
        if "check" in cell["metadata"].get("tags", ())
    }


def test_the_whole_lecture_with_a_clicker(slides, master):
    steps = [cell for cell in master.cells if slide_type(cell) in ("slide", "fragment")]
    notes = [cell.source.splitlines()[2][:25] for cell in master.cells if slide_type(cell) == "notes"]
    for step, following in zip(steps, [*steps[1:], None]):
        if has_tag(step, "check"):
            slides.shows(step.id, "passed")
        assert slides.here == step.id
        if following is not None and slide_type(following) == "fragment":
            expect(slides.cell(following.id)).to_have_css("opacity", "0")
        else:
            slides.settle()
            assert slides.overflow() == []
            assert slides.page.locator("mjx-merror, [data-mime-type$=stderr]").locator("visible=true").count() == 0
            on_screen = slides.page.locator(".jp-Deck").inner_text()
            assert not [note for note in notes if note in on_screen]

        if step.id == "tau":
            picture = slides.cell("tau-figure").locator(".bp-widget .bp-picture")
            before = picture.get_attribute("src")
            slides.cell("tau-figure").locator(".bp-control-tau .noUi-handle").click()
            slides.press("ArrowRight", "ArrowRight")
            expect(picture).not_to_have_attribute("src", before, timeout=60_000)
            assert slides.here == "tau-figure"  # the arrows moved the slider, not the slides
        if step.id == "code-slope":
            slides.shows("logistic_prime", "# The slope at z")
            slides.page.keyboard.type("return logistic(z) * (1 - logistic(z))")
            slides.press("Shift+Enter")
            assert slides.source("logistic_prime") == typed_cells(master)[0].source
        elif following is not None and has_tag(following, "check"):
            slides.press("Alt+f")
        else:
            slides.press("PageDown")


def test_caught_up_it_gives_the_masters_results(slides, master):
    slides.go("recap")
    slides.press("Alt+c")
    assert slides.told("Caught up") == "Caught up."
    assert {cell.id: slides.source(cell.id) for cell in typed_cells(master)} == {
        cell.id: cell.source for cell in typed_cells(master)
    }
    weights = slides.evaluate(FINAL_WEIGHTS)
    slides.lab.run_all()

    master.cells.append(nbformat.v4.new_code_cell(FINAL_WEIGHTS))
    NotebookClient(master, timeout=300).execute()
    assert weights == master.cells[-1].outputs[0].text
    assert results(slides.cells().values()) == results(master.cells)
    assert all(len(reports) == 1 for reports in results(master.cells).values())
    assert not [output for cell in master.cells for output in cell.get("outputs", ()) if output.get("name") == "stderr"]


def test_a_restart_keeps_sound_code_and_loses_no_other(slides, master):
    answers = {cell.id: cell.source for cell in typed_cells(master)}
    typed = {
        "logistic_prime": OWN_SLOPE,
        "neuron_gradients": answers["neuron_gradients"].replace("2 * ", ""),
        "forward": "while True:\n    pass",
        "backprop": "def backprop(weights, bia",
        "sgd_step": "def sgd_step(weights, biases, x",
    }
    for name, text in typed.items():
        slides.go(name)
        slides.retype(text)
    slides.press("Alt+r")
    assert "Replaced: neuron_gradients, forward, backprop." in slides.told("Caught up")
    assert slides.here == "sgd_step"
    for name, text in typed.items():
        assert slides.source(name) == (text if name in ("logistic_prime", "sgd_step") else answers[name])
    assert slides.evaluate("print('cosh' in logistic_prime.__code__.co_names, backprop.__name__)") == "True backprop\n"

    slides.press("Alt+f")
    slides.shows("sgd_step-check", "passed")
    slides.wait_until_saved("sgd_step", answers["sgd_step"])  # nobody pressed Ctrl+S
    slides = Slides(slides.lab, slides.notebook)
    for name in ("neuron_gradients", "forward", "backprop", "sgd_step"):
        slides.go(name)
        slides.press("Alt+z")
        assert slides.source(name) == typed[name]


def test_the_mistakes_on_purpose_are_explained_within_the_slide(slides, master):
    for cell, wrong in mistakes(master):
        slides.go(cell.id)
        slides.press("Alt+c")
        slides.told("Caught up")
        slides.retype(wrong)
        slides.press("Shift+Enter")
        slides.shows(f"{cell.id}-check", "not right yet")
        slides.settle()
        assert slides.overflow() == []
        slides.retype(cell.source)
        slides.press("PageDown")  # Shift+Enter forgotten: the check must still judge the code on show
        slides.shows(f"{cell.id}-check", "passed")


def test_broken_code_gets_no_tick_and_endless_code_gives_way(slides):
    slides.go("forward")
    slides.press("Alt+f")
    slides.shows("forward-check", "passed")
    slides.retype("def forward(weights, bia")
    slides.press("PageDown")
    slides.shows("forward", "SyntaxError")
    expect(slides.cell("forward-check")).not_to_contain_text("passed")

    slides.retype("def forward(*arguments):\n    return 1")
    slides.press("Shift+Enter")
    slides.shows("forward-check", "not right yet")
    slides.retype("def forward(weights, bia")
    slides.press("Shift+Enter")
    slides.shows("forward", "SyntaxError")
    expect(slides.cell("forward-check")).not_to_contain_text("not right yet")  # that was said of other code

    slides.retype("print('started', flush=True)\nwhile True:\n    pass")
    slides.press("Shift+Enter")
    slides.cell("forward").locator(".jp-OutputArea-output", has_text="started").wait_for()
    slides.press("Alt+f")
    slides.shows("forward-check", "passed")


def test_stray_keys_and_run_all_change_no_cell(slides):
    before = [(name, cell["cell_type"], cell["source"]) for name, cell in slides.cells().items()]
    for name in ("sgd", "neuron-figure", "predict-loss"):
        slides.go(name)
        slides.settle()
        slides.press(*"ddxmyrab100vz", "Shift+M", "Enter", "Control+Backspace", "Control+Shift+ArrowDown")
        slides.page.mouse.dblclick(640, 60)
        slides.page.mouse.click(640, 200)  # where a step that is yet to be shown may lie
        slides.page.mouse.click(640, 690)
        slides.page.mouse.click(640, 40, button="right")
        slides.page.locator(".lm-Menu-item", has_text="Catch Up to Here").wait_for()
        slides.press("Escape")
        assert slides.here == name
    slides.lab.run_all()
    slides.cell("result-figure").locator(".jp-OutputArea-output").wait_for(state="attached")  # the last cell ran
    cells = slides.cells()
    assert [(name, cell["cell_type"], cell["source"]) for name, cell in cells.items()] == before
    verdicts = [report.splitlines()[0].split(": ")[1] for (report,) in results(cells.values()).values()]
    assert verdicts == ["not attempted yet"] * 6


def test_the_speakers_window_follows_the_short_version(slides, master):
    window = slides.open_notes()
    slides.lab.execute("backprop-course:short")
    kept = [slide for slide in slides_of(master) if not has_tag(slide[0], "optional")]
    expect(window.locator("section")).to_have_count(len(kept), timeout=60_000)
    assert window.title() == "Speaker notes: 48 minutes"
    for slide in kept[1:4]:
        slides.press("Shift+ArrowRight")
        assert slides.here == slide[0].id
    expect(window.locator(".current")).to_contain_text("What is ReLU's slope at zero?")
    window.get_by_role("button", name="Backward").click()
    assert slides.here == "code-backward"
    expect(window.locator(".current h2")).to_contain_text("30. Backward")  # as the running order numbers it
    expect(window.locator(".current pre")).to_contain_text("np.outer")
    window.close()


def test_a_reload_keeps_the_place_and_the_notes(slides):
    window = slides.open_notes()
    slides.go("hidden-delta-1")
    slides.page.reload()
    slides.shows("hidden-delta", "Name it, and reuse it")
    assert slides.here == "hidden-delta-1"
    slides.press("Shift+ArrowRight")
    expect(window.locator(".current")).to_contain_text("The last layer starts it off", timeout=60_000)
    window.close()


def test_the_browser_keeps_no_old_copy_of_the_extension(slides):
    with slides.page.expect_response("**/backprop-course/**/plugin.js") as loading:
        slides.page.reload()
    assert loading.value.headers["cache-control"] == "no-cache"
    slides.lab.wait_for_kernel()


def test_stopping_the_slides_shows_the_same_place_in_the_notebook(slides):
    slides.go("gradients")
    slides.settle()
    slides.press("Alt+p")
    slides.page.locator(".jp-Deck").wait_for(state="detached")
    expect(slides.cell("gradients")).to_be_in_viewport(timeout=60_000)


def test_every_step_of_the_stepper_fits_its_slide_in_large_text(slides):
    slides.go("stepper")
    widget = slides.cell("stepper-figure").locator(".bp-widget")
    for step in range(30):
        expect(widget.locator(".widget-readout")).to_have_text(f"{step}/29", timeout=60_000)
        assert slides.overflow() == [], step
        assert widget.locator(".bp-entries").first.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") > 21
        operate(widget, widget.locator(".bp-control-next"))
    assert style.TEXT * widget.bounding_box()["width"] / WIDTH > 21  # the picture's text, in pixels


def test_the_playground_pauses_when_its_slide_is_left(slides):
    slides.go("playground")
    button = slides.cell("playground-figure").locator(".bp-control-play")
    button.click()
    expect(button).to_have_text("Pause", timeout=60_000)
    slides.press("PageDown")
    expect(button).to_have_text("Play", timeout=60_000)


def test_a_figure_that_needs_skipped_code_says_how_to_catch_up(slides):
    slides.go("result")
    slides.shows("result-figure", "NameError")
    figure = slides.cell("result-figure").and_(slides.page.locator(".bp-failed"))
    assert "Alt+C" in figure.evaluate("cell => getComputedStyle(cell, '::after').content")


def test_after_a_rehearsal_a_rebuild_keeps_what_was_typed(lab, master):
    live = lab.folder / LIVE
    fresh = live.read_bytes()
    try:
        slides = Slides(lab)
        slides.go("logistic_prime")
        prompt = slides.source("logistic_prime")
        slides.retype(OWN_SLOPE)
        slides.wait_until_saved("logistic_prime", OWN_SLOPE)
        lab.execute("backprop-course:afresh")
        slides.wait_until_saved("logistic_prime", prompt)
        assert slides.here == "title"

        master.cells[0].source += "\n\nA lecturer's name"
        nbformat.write(master, lab.folder / MASTER)
        assert "live.ipynb: someone has worked in it" in backprop("build", cwd=lab.folder).stdout
        assert json.dumps(OWN_SLOPE) in live.read_text(encoding="utf-8")
    finally:
        lab.page.goto("about:blank")
        live.write_bytes(fresh)


def test_other_notebooks_keep_their_own_keys(slides):
    slides.press("Alt+p")
    slides.page.locator(".jp-Deck").wait_for(state="detached")
    plain = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1", id="sum")])
    plain.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(plain, slides.lab.folder / "plain.ipynb")
    slides.lab.execute("docmanager:open", {"path": "plain.ipynb"})
    slides.page.wait_for_selector("body:not(.bp-lecture)", state="attached")
    slides.cell("sum").locator(".jp-InputPrompt").click()
    slides.press("b")
    assert len(slides.cells()) == 2

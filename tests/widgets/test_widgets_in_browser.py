"""Every widget in a real JupyterLab, driven through Chromium. The tests share one server and one kernel."""

import re
from io import BytesIO

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image
from playwright.sync_api import expect

from tests.support.lab import PATIENCE
from tests.widgets.driving import NAMES, controls, count_pictures, notebook, open_cells, operate, run_cell, show

expect.set_options(timeout=PATIENCE * 1000)

# These change nothing that is drawn until a later step.
NO_NEW_PICTURE = {"playground": {"tau", "batch_size"}, "stepper": {"back", "detail", "tau"}}


@pytest.fixture(scope="module")
def session(lab):
    open_cells(lab, "widgets.ipynb", "", "")
    return lab


def printed(lab, source):
    run_cell(lab, 2, source)
    # From the model, since the page draws an output a moment after its cell has finished.
    outputs = lab.page.evaluate("() => window.jupyterapp.shell.currentWidget.model.cells.get(2).outputs.toJSON()")
    return "".join("".join(output.get("text") or output["data"]["text/plain"]) for output in outputs).strip()


def epoch(widget):
    return int(re.search(r"Epoch (\d+)", widget.locator(".bp-caption").inner_text())[1])


@pytest.mark.parametrize("name", NAMES)
def test_every_control_is_labelled_and_works_by_keyboard(session, name):
    widget = show(session, 1, f"w = widgets.{name}()\nw")
    picture, found = widget.locator("img.bp-picture"), controls(widget)
    assert printed(session, "print(*w.controls)").split() == list(found)
    for control_name, control in found.items():
        assert (control.locator("label").first if control.locator("label").count() else control).inner_text().strip()
        if control_name == "play" or control.locator("select:disabled").count():
            continue
        before = picture.get_attribute("src")
        operate(widget, control)
        assert control_name in NO_NEW_PICTURE.get(name, ()) or picture.get_attribute("src") != before, control_name
        assert widget.locator(".bp-error").count() == 0
    for handle in widget.locator(".noUi-handle").all():
        assert handle.get_attribute("aria-label")
    assert session.outside == []


def test_typing_in_a_menu_chooses_from_it_and_leaves_the_cell_alone(session):
    widget = show(session, 1, "widgets.neuron_training()")
    widget.get_by_label("Data").press("x")
    expect(widget.locator(".bp-caption")).to_contain_text("straight boundary")


@pytest.mark.parametrize("name", NAMES)
def test_it_shows_once_and_fits_a_1280_window_and_a_slide(session, name):
    widget = show(session, 1, f"widgets.{name}()")
    expect(session.cell(1).locator(".jp-OutputArea img:visible")).to_have_count(1)
    box = widget.bounding_box()
    assert box["height"] <= 0.54 * box["width"]
    session.page.evaluate("() => window.jupyterapp.shell.expandLeft()")  # the file browser takes its share
    session.page.wait_for_function("node => node.clientWidth < 950", arg=widget.element_handle())
    assert widget.evaluate("node => node.scrollWidth <= node.clientWidth + 1")
    assert widget.evaluate("node => node.getBoundingClientRect().right") <= 1280
    session.page.evaluate("() => window.jupyterapp.shell.collapseLeft()")


def test_the_picture_follows_the_theme(session):
    def brightness():
        return np.array(Image.open(BytesIO(widget.screenshot())).convert("L"))

    widget = show(session, 1, "widgets.stepper(step='sum')")
    light = brightness()
    session.set_theme("dark")
    dark = brightness()
    session.set_theme("light")
    assert np.median(light) > 245
    assert np.median(dark) < 25
    assert np.mean(dark > 128) > 0.5 * np.mean(light < 128) > 0.005  # the ink has turned over too


def test_the_step_slider_follows_the_detail(session):
    widget = show(session, 1, "widgets.stepper()")
    for detail in ("layer", "node"):
        operate(widget, controls(widget)["detail"])
        expect(widget.locator(".bp-control-detail select")).to_have_value(detail)
        widget.locator(".noUi-handle").press("End")
        expect(widget).to_contain_text("Iteration 1 is done")
        widget.locator(".noUi-handle").press("Home")
        expect(widget).to_contain_text("Iteration 1: one sample")


def test_controls_that_depend_on_another_follow_it(session):
    widget = show(session, 1, "widgets.playground()")
    widget.get_by_label("Data").select_option("XOR")
    expect(widget.get_by_label("Noise")).to_have_value("0.18")
    widget.get_by_label("Hidden layers").select_option("4")
    expect(widget.locator(".bp-control-hidden select:visible")).to_have_count(5)
    widget = show(session, 1, "widgets.forward_diagram(k=4)")
    widget.locator(".bp-control-l button").first.click()
    expect(widget.locator(".bp-control-j button")).to_have_count(4)
    expect(widget.locator(".bp-control-k button.mod-active")).to_have_text("2")


def test_a_drag_skips_stale_frames_and_ends_on_the_last_value(session):
    slow = "import time\nslow = bp.Activation('slow', lambda z: (time.sleep(0.1), np.tanh(z))[1], np.cos)\n"
    widget = show(session, 1, slow + "widgets.activation_tangent(activation=slow, z=-6)")
    count_pictures(widget)
    widget.locator(".noUi-handle").hover()
    track, mouse = widget.locator(".noUi-base").bounding_box(), session.page.mouse
    mouse.down()
    mouse.move(track["x"] + track["width"] + 10, track["y"], steps=100)
    mouse.up()
    expect(widget.locator(".bp-caption")).to_contain_text("σ(6.0)")
    assert session.page.evaluate("window.pictures.length") < 60  # of about 100 positions


def test_play_trains_while_other_cells_run_and_pause_stops_it(session):
    widget = show(session, 1, "import threading\nw = widgets.playground()\nw")
    threads = printed(session, "print(threading.active_count())")
    widget.get_by_role("button", name="Play").click()
    expect(widget.locator(".bp-caption")).to_contain_text(re.compile(r"Epoch \d\d"))
    assert printed(session, "print(w.clock.playing, threading.active_count())") == f"True {threads}"
    widget.get_by_role("button", name="Pause").click()
    expect(widget.get_by_role("button", name="Play")).to_be_visible()
    stopped_at = epoch(widget)
    operate(widget, controls(widget)["step"])
    assert epoch(widget) == stopped_at + 1


def test_running_a_cell_again_leaves_nothing_behind(session):
    census = (
        "import gc, ipywidgets, matplotlib\ngc.collect()\nkinds = matplotlib.figure.Figure, ipywidgets.Layout\n"
        "print([sum(type(o) is kind for o in gc.get_objects()) for kind in kinds])"
    )
    printed(session, "w = None")
    widget = show(session, 1, "widgets.playground()")
    before = printed(session, census)
    for _ in range(2):
        widget.get_by_role("button", name="Play").click()
        expect(widget.locator(".bp-caption")).not_to_contain_text("Epoch 0 ")
        widget = show(session, 1)
    assert printed(session, census) == before
    assert before.startswith("[1,")
    session.page.evaluate(
        """() => {
            window.sent = 0;
            const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            kernel.anyMessage.connect((_, {msg, direction}) => {
                window.sent += direction === "send" && msg.header.msg_type === "comm_msg";
            });
        }"""
    )
    printed(session, "import time; time.sleep(0.3)")  # time for a dozen ticks, were a clock still running
    assert session.page.evaluate("window.sent") == 0


def test_divergence_stops_play_and_is_explained(session):
    widget = show(session, 1, "widgets.playground(activation='linear', tau=5)")
    widget.get_by_role("button", name="Play").click()
    expect(widget.locator(".bp-warning")).to_contain_text("Diverged in epoch 1. With τ = 5")
    expect(widget.get_by_role("button", name="Play")).to_be_visible()


def test_an_error_in_the_middle_of_play_appears_in_the_widget(session):
    source = (
        "calls = iter(range(400))\n"
        "def mine(weights, biases, x, y, sigma, sigma_prime):\n"
        "    assert next(calls, None) is not None, '<i>tired</i>'\n"
        "    grads = bp.backprop(bp.Network(weights, biases, 'tanh'), x, y)\n"
        "    return grads.weights, grads.biases\n"
        "widgets.playground(backprop=mine)"
    )
    widget = show(session, 1, source)
    widget.get_by_role("button", name="Play").click()
    expect(widget.locator(".bp-error")).to_contain_text("AssertionError: <i>tired</i> in mine, line 3")
    expect(widget.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize("with_state", [True, False], ids=["executed by nbconvert", "saved by JupyterLab"])
def test_an_html_export_shows_one_still_of_each_widget_offline(session, tmp_path, with_state):
    cells = [f"widgets.{name}()" for name in NAMES]
    if with_state:
        exported = NotebookClient(notebook(*cells), resources={"metadata": {"path": tmp_path}}).execute()
        assert "widgets" in exported.metadata
    else:
        run_cell(session, 2, "")
        run_cell(session, 1, "\n".join(f"display({cell})" for cell in cells))
        session.execute("docmanager:save")
        exported = nbformat.read(session.folder / "widgets.ipynb", as_version=4)
    (tmp_path / "export.html").write_text(HTMLExporter().from_notebook_node(exported)[0], encoding="utf-8")
    with session.browser.new_page(offline=True) as page:
        page.goto((tmp_path / "export.html").as_uri())
        images = page.locator(".jp-OutputArea img:visible")
        widths = [1100 if name == "neuron_training" else 1440 for name in NAMES]
        assert images.evaluate_all("all => all.map(image => image.naturalWidth)") == widths
        assert "Iteration 1: one sample" in page.inner_text("body")

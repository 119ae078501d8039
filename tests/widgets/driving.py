"""Works the widgets in a browser as a user does, and times the answer. The benchmark uses this too."""

import nbformat

NAMES = [
    "sgd_path",
    "activation_tangent",
    "delta_factors",
    "neuron_training",
    "forward_diagram",
    "stepper",
    "playground",
    "gradient_flow",
]
IMPORTS = "import numpy as np\nimport backprop_course as bp\nfrom backprop_course import plots, widgets"

# Sets window.answered to a promise of the milliseconds from the next input until the kernel has dealt with it, and the
# picture that it left is decoded and about to be painted.
_TIME_THE_ANSWER = """root => {
    const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    let began;
    for (const type of ["keydown", "change"])
        window.addEventListener(type, () => { began ??= performance.now(); }, {capture: true, once: true});
    window.answered = new Promise(resolve => {
        kernel.iopubMessage.connect(async function listen(_, message) {
            const done = message.content.execution_state === "idle" && message.parent_header.msg_type === "comm_msg";
            if (!done || began === undefined) return;
            kernel.iopubMessage.disconnect(listen);
            await root.querySelector("img.bp-picture").decode();
            requestAnimationFrame(() => resolve(performance.now() - began));
        });
    });
}"""


def notebook(*cells):
    """A notebook with these code cells, after one of imports."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    code = [nbformat.v4.new_code_cell(source) for source in (IMPORTS, *cells)]
    return nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel})


def open_cells(lab, name, *cells):
    """Write a notebook of these cells, open it, and run the imports."""
    nbformat.write(notebook(*cells), lab.folder / name)
    lab.open(name)
    run_cell(lab, 0)


def run_cell(lab, index, source=None):
    """Run one cell, with new source if that is given, and give its output area."""
    lab.page.evaluate(
        """([index, source]) => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        [index, source],
    )
    lab.execute("notebook:run-cell")
    return lab.cell(index).locator(".jp-OutputArea")


def show(lab, index, source=None):
    """Run a cell that shows a widget, and give the widget once its picture is there."""
    widget = run_cell(lab, index, source).locator(".bp-widget")
    widget.locator("img.bp-picture").evaluate("image => image.decode()")
    return widget


def controls(widget):
    """Each visible control of a widget, by name."""
    found = widget.locator(".bp-row > *")
    names = found.evaluate_all("all => all.map(node => node.className.match(/bp-control-(\\w+)/)[1])")
    return {name: widget.locator(f".bp-control-{name}") for name in names}


def operate(widget, control):
    """Move a control by one notch with the keyboard alone. Gives the milliseconds until the new picture."""
    if (handle := control.locator(".noUi-handle")).count():
        at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        target, key = handle, "ArrowLeft" if at_end else "ArrowRight"
    elif (menus := control.locator("select")).count():
        at_end = menus.first.evaluate("menu => menu.selectedIndex === menu.length - 1")
        target, key = menus.first, "Home" if at_end else "ArrowDown"
    elif (others := control.locator("button:not(.mod-active):enabled")).count():
        target, key = others.first, "Space"
    elif control.locator("button").count():
        target, key = control.locator("button:enabled").last, "Space"
    else:
        target, key = control, "Enter"
    target.focus()
    widget.evaluate(_TIME_THE_ANSWER)
    widget.page.keyboard.press(key)
    return widget.page.evaluate(
        """key => Promise.race([
            window.answered,
            new Promise((_, reject) => setTimeout(() => reject(new Error(`no answer to ${key}`)), 60000)),
        ])""",
        key,
    )


def count_pictures(widget):
    """From now on, keep the time of each new picture in the page's `window.pictures`."""
    widget.evaluate(
        """root => {
            const times = window.pictures = [];
            root.addEventListener("load", () => times.push(performance.now()), true);
        }"""
    )

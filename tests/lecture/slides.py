"""The lecture in a real browser, driven with the keys that a lecturer uses."""

import json
import time
from contextlib import suppress

from playwright.sync_api import expect

from tests.support.lab import PATIENCE

LIVE, MASTER = "notebooks/lecture/live.ipynb", "notebooks/lecture/master.ipynb"
NOTEBOOK = "window.jupyterapp.shell.currentWidget.content"

# Whatever is drawn past the screen's edge, past its own cell, or behind a scroll bar.
OVERFLOW = """() => {
    const { x, y, width, height } = document.querySelector(".jp-Deck").getBoundingClientRect();
    const faults = x || y || width !== innerWidth || height !== innerHeight ? ["the slide is not the screen"] : [];
    for (const cell of document.querySelectorAll(".jp-deck-mod-onscreen")) {
        const room = cell.getBoundingClientRect();
        const parts = cell.querySelectorAll("[display] > mjx-math, img, table, pre, .cm-line, .bp-widget, .bp-matrix");
        for (const node of [cell, ...parts]) {
            const box = node.getBoundingClientRect();
            const outside = box.left < 0 || box.top < 0 || box.right > Math.min(innerWidth, room.right + 1)
                || box.bottom > Math.min(innerHeight, room.bottom + 1);
            if (box.height && outside) faults.push(`${cell.dataset.jpfCellId}: ${node.tagName} sticks out`);
        }
        for (const node of cell.querySelectorAll(".cm-scroller, .jp-OutputArea-output")) {
            if (node.scrollWidth > node.clientWidth + 1) faults.push(`${cell.dataset.jpfCellId}: scrolls sideways`);
        }
    }
    return faults;
}"""


class Slides:
    def __init__(self, lab, notebook=LIVE):
        self.lab, self.page = lab, lab.page
        self.notebook = notebook
        # A lecturer has JupyterLab's own notebook settings, not those that suit the other browser tests.
        settings = f"{lab.url}lab/api/settings/@jupyterlab/notebook-extension:tracker?token={lab.token}"
        assert self.page.request.put(settings, data={"raw": "{}"}).ok
        lab.open(notebook)
        self.page.wait_for_selector("body.bp-lecture", state="attached")
        if not self.page.locator("body[data-jp-deck-mode=presenting]").count():  # the deck remembers that it was on
            self.page.keyboard.press("Alt+p")
        self.page.wait_for_selector(".jp-Deck .jp-deck-mod-visible")

    @property
    def here(self):
        """The id of the active cell."""
        return self.page.evaluate(f"{NOTEBOOK}.activeCell.model.id")

    def cell(self, name):
        return self.page.locator(f'.jp-Cell[data-jpf-cell-id="{name}"]')

    def cells(self):
        """Every cell as the browser has it now, by id."""
        return {cell["id"]: cell for cell in self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")}

    def source(self, name):
        return self.cells()[name]["source"]

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def go(self, name):
        """Jump straight to a cell, as a click in the speaker's window does."""
        self.page.evaluate(
            f"""name => {{
                const notebook = {NOTEBOOK};
                notebook.mode = "command";
                notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === name);
                notebook.activeCell.node.focus();
            }}""",
            name,
        )

    def open_notes(self):
        """The speaker's window, once it is filled."""
        with self.page.expect_popup() as opening:
            self.press("Alt+s")
        opening.value.locator(".current").wait_for()
        return opening.value

    def retype(self, text):
        """Replace the code on this slide."""
        self.press("Enter", "ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def shows(self, name, text):
        """Wait until the room can read this text in this cell."""
        expect(self.cell(name).and_(self.page.locator(".jp-deck-mod-visible"))).to_contain_text(
            text, use_inner_text=True, timeout=PATIENCE * 1000
        )

    def told(self, text):
        """Wait for a notification, then clear it away."""
        toast = self.page.locator(".Toastify__toast", has_text=text)
        toast.wait_for()
        message = toast.inner_text()
        self.lab.execute("apputils:dismiss-notification", {"id": toast.get_attribute("id")})
        toast.wait_for(state="detached")
        return message

    def settle(self):
        """Wait until all that is in view has been typeset, run and drawn."""
        self.page.wait_for_function(
            f"""() => {NOTEBOOK}.widgets.filter(cell => cell.hasClass("jp-deck-mod-visible")).every(cell => {{
                if (cell.model.type === "markdown") return cell.node.innerText && !cell.node.innerText.includes("$");
                if (cell.model.getMetadata("tags").includes("typed")) return true;
                const pictures = [...cell.node.querySelectorAll("img")].filter(img => img.offsetHeight);
                const drawn = !cell.node.querySelector(".bp-still") || cell.node.querySelector(".bp-picture");
                return cell.model.executionCount && drawn && pictures.every(img => img.naturalWidth);
            }})"""
        )

    def evaluate(self, code):
        """What this code prints in the lecture's kernel."""
        return self.page.evaluate(
            f"""async code => {{
                const future = {NOTEBOOK}.parent.sessionContext.session.kernel.requestExecute({{ code }});
                let printed = "";
                future.onIOPub = message => printed += message.content.text ?? message.content.evalue ?? "";
                await future.done;
                return printed;
            }}""",
            code,
        )

    def wait_until_saved(self, name, text):
        """Wait until the file on disk has this text in this cell."""
        # Not through the server: asked for a file in mid-save, it takes it for damaged and puts the old one back.
        path, deadline = self.lab.folder / self.notebook, time.monotonic() + PATIENCE
        while True:
            with suppress(ValueError):  # half written
                cells = json.loads(path.read_bytes())["cells"]
                if (name, text) in [(cell["id"], "".join(cell["source"])) for cell in cells]:
                    return
            assert time.monotonic() < deadline, f"{name} was not saved"
            self.page.wait_for_timeout(100)

    def overflow(self):
        return self.page.evaluate(OVERFLOW)

"""The lessons' prose as JupyterLab shows it, offline, in a window 1280 pixels wide."""

import re

import nbformat
import pytest
from matplotlib.colors import to_rgb
from playwright.sync_api import expect

from backprop_course.plots import style
from tests.lessons.notebooks import LESSONS, prose, read
from tests.support.lab import PATIENCE

FORMULA = re.compile(r"(?s)\$\$.+?\$\$|\$.+?\$")


@pytest.fixture(scope="module")
def typeset(lab):
    """Every lesson's prose in one notebook, with all the answers unfolded and every formula set."""
    texts = [prose(read(path)).replace("<details>", "<details open>") for path in LESSONS]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text) for text in texts])
    notebook.metadata = read(LESSONS[0]).metadata
    nbformat.write(notebook, lab.folder / "notebooks" / "prose.ipynb")
    lab.open("notebooks/prose.ipynb")
    formulas = sum(len(FORMULA.findall(text)) for text in texts)
    expect(lab.page.locator(".jp-RenderedMarkdown mjx-container")).to_have_count(formulas, timeout=PATIENCE * 1000)
    return lab


def test_every_formula_is_understood_and_fits(typeset):
    page = typeset.page
    too_wide = """nodes => nodes.filter(node => {
        const edge = node.closest(".jp-RenderedMarkdown").getBoundingClientRect().right;
        return node.getBoundingClientRect().right > edge;
    }).map(node => node.closest("p, li, table, .jp-RenderedMarkdown").textContent.slice(0, 200))"""

    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.locator('mjx-mtext[style*="red"]').count() == 0  # how MathJax shows a command that it doesn't know
    assert page.locator(".jp-RenderedMarkdown :is(mjx-math, table)").evaluate_all(too_wide) == []
    assert not re.search(r"\$|\*\*|\]\(", " ".join(page.locator(".jp-RenderedMarkdown :is(p, li)").all_inner_texts()))
    assert typeset.outside == []


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_three_factors_keep_their_colours(typeset, theme):
    typeset.set_theme(theme)
    coloured = typeset.page.locator('mjx-math [style*="color"]')

    shown = set(coloured.evaluate_all("nodes => nodes.map(node => getComputedStyle(node).color)"))

    factors = (style.LOSS, style.SLOPE, style.INPUT)
    assert shown == {f"rgb{tuple(round(255 * part) for part in to_rgb(colour))}" for colour in factors}


def test_a_link_opens_the_other_lesson_at_its_section(typeset):
    typeset.page.get_by_role("link", name="the update rule").click()

    heading = typeset.page.get_by_role("tabpanel", name="01_sgd.ipynb").get_by_role("heading", name="The update rule")
    expect(heading).to_be_in_viewport(timeout=PATIENCE * 1000)

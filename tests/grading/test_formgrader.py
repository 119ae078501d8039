"""Formgrader in a real browser on a graded class."""

import pytest
from playwright.sync_api import expect

from backprop_course.course.grading.gradebook import open_gradebook
from backprop_course.course.grading.inert_markdown import inert_markdown
from backprop_course.course.grading.inert_outputs import inert_outputs
from tests.grading.classroom import PS, WRONG_BACKPROP, Classroom
from tests.support.lab import PATIENCE, JupyterLab

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
ACT = "window.acted=1"
ACTIVE_MARKDOWN = [
    f"<script>{ACT}</script>",
    f"<img src=x onerror='{ACT}'>",
    f"<b onmouseover='{ACT}'>b</b>",
    f"[link](javascript:{ACT})",
    f"[link][r]\n\n[r]: java&#115;cript:{ACT}",
    f"````\n`````\n<svg onload={ACT}>",
    f"# <iframe srcdoc='<script>parent.{ACT}</script>'></iframe>",
    f"$\\href{{javascript:{ACT}}}{{x}}$",
    "<input class='score' id='why' value='2'>",
    "<style>.panel { display: none }</style>",
    "</div></div>",
    "# why",
    "<!-- the rest of the page",
    "![](attachment:missing.png)",
]
DISPLAYS = f"""
from IPython.display import HTML, SVG, Javascript, Latex, Markdown, display
tag = "<script>{ACT}</script>"
print(tag)
display(HTML(tag), Javascript("{ACT}"), Markdown(tag), Latex(tag), SVG('<svg onload="{ACT}"/>'))
display({{"image/png": '" onerror="{ACT}'}}, raw=True)
raise type(tag, (Exception,), {{}})(tag)
"""


@pytest.mark.parametrize("source", ACTIVE_MARKDOWN)
def test_active_markdown_becomes_a_block_of_text(source):
    assert inert_markdown(source, {})[0].startswith("```")


@pytest.mark.parametrize(
    "source",
    [
        "Since $a<b$ and x < y,<br>**so** `W[0](x)` is $$\\frac{\\partial \\ell}{\\partial z} \\left(a\\right)$$",
        "# Title\n\n| a | b |\n|:-|-:|\n| 1 | 2 |\n\n3. see [this](https://example.org/?a=1&b=2)\n\n> quoted",
        "```python\nif a < b:\n    print('<b>')\n```",
        "![my working](attachment:photo.png)",
        f"![image.png](data:image/png;base64,{PIXEL})",
    ],
)
def test_ordinary_markdown_is_left_as_it_is(source):
    pictures = {"photo.png": {"image/png": PIXEL}}
    assert inert_markdown(source, pictures) == (source, pictures)


def test_outputs_past_their_room_are_cut():
    kept = inert_outputs([{"data": {"image/png": PIXEL}}] * 5, room=2 * len(PIXEL))
    assert [output["output_type"] for output in kept] == ["display_data", "display_data", "stream"]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("formgrader"))
    room.hand_in("ada", room.solved().set("backprop", WRONG_BACKPROP).delete("setup"))
    active = (
        room.solved().set("why", ACTIVE_MARKDOWN[1]).add("setup", DISPLAYS).add("setup", ACTIVE_MARKDOWN[0], "markdown")
    )
    active.cells[2]["cell_type"] = "raw"
    for source in ACTIVE_MARKDOWN:
        active.add("intro", source, "markdown")
    active["closing"]["outputs"] = [{"output_type": "display_data", "data": {"text/html": ACTIVE_MARKDOWN[0]}}]
    active["why"]["attachments"] = {"a.png": {"image/png": f'" onerror="{ACT}'}}
    active["why"]["metadata"]["tags"] = [f'"><script>{ACT}</script>']
    room.hand_in("eve", {f"<img src=x onerror={ACT}>.ipynb": active})
    room.grade()
    return room


@pytest.fixture(scope="module")
def browser(room, chromium):
    with JupyterLab(room.root) as lab:
        lab.page.goto(f"{lab.url}formgrader?token={lab.token}")
        yield lab


def open_submission(lab, room, student):
    with open_gradebook(room.course) as gradebook:
        number = gradebook.find_submission_notebook(PS, PS, student).id
    lab.page.goto(f"{lab.url}formgrader/submissions/{number}/")
    expect(lab.page.locator("#double-test.score")).to_have_attribute("placeholder", "2", timeout=PATIENCE * 1000)
    return lab.page


def saved(page, what):
    return page.expect_response(lambda response: response.request.method == "PUT" and what in response.url)


def test_a_written_answer_is_marked_beside_its_rubric(browser, room):
    page = open_submission(browser, room, "ada")
    text = page.inner_text("#notebook")
    assert "Missing, and put back: setup" in text
    assert "Two points for the word sharing" in text
    with saved(page, "/grade/"):
        page.fill("#why.score", "1.5")
        page.keyboard.press("Tab")
    with saved(page, "/comment/"):
        page.fill("#why-comment", "Say what is shared.")
        page.locator("#why-comment").blur()
    result = room.results()["ada"]
    assert (result.total, result.exercises[-1].comment) == (6.5, "Say what is shared.")


def test_nothing_of_a_submission_acts_in_the_page(browser, room):
    page = open_submission(browser, room, "eve")
    assert page.evaluate("window.acted") is None
    active = "script, style, iframe, svg, [onerror], [onmouseover], [href^=javascript], [src=x]"
    assert page.locator("#notebook").locator(active).count() == 0
    assert page.locator("#why.score").count() == 1
    assert page.inner_text("#notebook").count(ACT) > 10  # it is all there, to be read


def test_the_autograde_button(browser, room):
    room.hand_in("new", room.solved().delete("setup").strip())
    browser.page.goto(f"{browser.url}formgrader/manage_submissions/{PS}")
    browser.page.locator("tr", has_text="new").locator(".autograde a").click()
    browser.page.wait_for_selector("#success-modal")
    assert room.results()["new"].score_so_far == 10

import random
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from playwright.sync_api import sync_playwright

from backprop_course.course.grading.master import load_master
from backprop_course.course.grading.results import Exercise, Finding, Mark, Result, Status
from backprop_course.course.reports import grades_table
from backprop_course.course.reports.class_page import ClassPicture, Spread
from backprop_course.course.reports.feedback import diagnoses, feedback_page
from backprop_course.course.reports.markup import prose
from backprop_course.course.reports.pages import Outline, outline_of
from tests.lms import quiz

OUTLINE = Outline("A quiz", 10, {"delta": "1. δ", "why": "2. Why?"}, frozenset({"why"}))
AT_A = Finding("hidden_delta", 2, "sigma_prime_of_a")
MARKUP = '<script>alert(1)</script><img src="picture.png" onerror="alert(1)">'


def result(student, code=7.0, written=3.0, findings=(), **fields):
    test = Mark("delta-test", code, 7, passed=code == 7, findings=tuple(findings))
    exercises = Exercise("delta", (test,), "pass"), Exercise("why", (Mark("why", written, 3, written=True),), "So.")
    return Result(student, student, Status.GRADED, 10, exercises=exercises, **fields)


def picture_of(*results):
    picture = ClassPicture(OUTLINE)
    for one in results:
        picture.add(one)
    return picture


def tags_in(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_titles_come_from_the_tasks_headings(tmp_path):
    titles = {"output_delta": "1. The last δ", "by_hand": "2. On paper", "why": "3. Why?"}
    assert outline_of(load_master(quiz.make_course(tmp_path), quiz.QUIZ)) == Outline(
        "A short quiz", 10, titles, frozenset({"why"})
    )


def test_a_hidden_case_gives_step_layer_and_mistake_once():
    (found,) = diagnoses(result("ada", 0, findings=[AT_A, AT_A]).exercises[0])
    assert "hidden-layer δ, at layer 2" in found.message
    assert found.mistake == "σ′ taken at a"
    (found,) = diagnoses(result("ada", 0, findings=[AT_A, replace(AT_A, message="Seen.")]).exercises[0])
    assert found.message == "Seen."


def test_a_crash_shows_the_students_line_and_not_the_text_of_their_error():
    crash = Finding("interface", None, None, "It stops.\nIn f, line 2:\n    pass\nValueError: secret\nKeyError\nsecret")
    (found,) = diagnoses(result("ada", 0, findings=[crash]).exercises[0])
    assert (found.message, found.crash) == ("It stops.", "pass\nValueError")


def test_a_late_penalty_is_shown_and_the_instructors_flags_are_not():
    page = feedback_page(OUTLINE, result("ada", late=True, late_penalty=1.5, flags=("Copied?",), notes=("Repaired.",)))
    assert "<strong>8.5</strong>" in page
    assert "−1.5" in page
    assert "Repaired." in page
    assert "Copied?" not in page


def test_a_total_with_unmarked_answers_is_shown_nowhere():
    waiting = result("ada", written=None)
    assert "Not final" in feedback_page(OUTLINE, waiting)
    assert "Total" not in feedback_page(OUTLINE, waiting)
    assert grades_table.row(OUTLINE, waiting, "")[3:5] == ["awaiting marks", ""]
    assert picture_of(waiting, result("ben", 2)).spread == Spread(False, 7, [7, 2])


def test_only_graded_work_counts_in_the_picture():
    others = [Result(status.name, "", status, 10) for status in Status if status is not Status.GRADED]
    picture = picture_of(result("ada"), result("ben", 0, 0), result("cy", 3, flags=("Look.",)), *others)
    assert picture.spread.bins == [1, 0, 0, 0, 0, 0, 1, 0, 0, 1]
    assert picture.outcomes["delta"] == {"full": 1, "none": 1, "part": 1}
    assert ">33%<" in picture.page()
    assert [status for _, status, _ in picture.looks] == [
        "graded",
        "not handed in",
        "could not be graded",
        "not graded yet",
    ]


def test_a_mistake_counts_once_for_each_student():
    two = Finding("output_delta", 1, "missing_factor_2")
    unnamed = Finding("forward", 1, None)
    picture = picture_of(result("a", 0, findings=[two] * 3), *(result(s, 0, findings=[AT_A, unnamed]) for s in "bc"))
    assert [(mistake.title, mistake.students) for mistake in picture.mistakes] == [
        ("σ′ taken at a", 2),
        ("The 2 is lost", 1),
    ]
    assert "Lesson 5, &#34;From one layer to the one before" in picture.page()


def test_a_class_with_nothing_graded_has_a_page():
    assert "Pass rate" not in picture_of().page()


def test_maths_needs_no_script():
    assert "<msup><mi>&#x003B4;</mi>" in prose(r"$\delta^2$")
    assert "<code>\\frac{" in prose(r"$\frac{$")


def test_no_mixture_of_markdown_tex_and_html_yields_an_active_element():
    pieces = [
        MARKUP,
        "$",
        "$$",
        "\n\n",
        "`",
        r"\text{",
        r"\href{javascript:x}{",
        r"\style{x}{",
        "}",
        "![",
        "[",
        "](javascript:x)",
    ]
    pieces += ["](picture.png)", "&#x3C;script>", '"', "|", "a", r"\hspace{", "\\"]
    rng = random.Random(0)
    for _ in range(1500):
        for tag, attributes in tags_in(prose("".join(rng.choices(pieces, k=rng.randint(2, 7))))):
            assert tag not in {"script", "img"}
            assert not {"src", "onerror", "style"} & set(attributes)
            assert "javascript" not in attributes.get("href", "")


@pytest.mark.parametrize("width", [375, 1200])
def test_in_a_browser_the_pages_fetch_nothing_fit_and_show_text_as_text(chromium, width):
    mark = Mark("delta-test", 0, 7, passed=False, findings=(replace(AT_A, message=MARKUP),))
    exercises = (
        Exercise("delta", (mark,), MARKUP * 9, MARKUP),
        Exercise("why", (Mark("why", 1, 3, True),), MARKUP + "\ud83d"),
    )
    hostile = Result(MARKUP, MARKUP, Status.GRADED, 10, exercises=exercises, notes=(MARKUP,), flags=(MARKUP,))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": width, "height": 800})
        requests = []
        page.on("request", requests.append)
        for html, times in [(feedback_page(OUTLINE, hostile), 14), (picture_of(hostile).page(), 2)]:
            page.set_content(html)
            assert page.text_content("main").count(MARKUP) == times
            assert page.locator("script, img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not requests

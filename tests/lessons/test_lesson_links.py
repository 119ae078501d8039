"""Every link and pointer that a student may follow leads to a file that they have, and to a heading in it."""

import re
from urllib.parse import unquote

import pytest

from backprop_course.checks import lessons
from backprop_course.checks.mistakes import MISTAKES
from backprop_course.checks.registry import exercises
from tests.lessons.notebooks import LESSONS, lesson, prose, read
from tests.support.course import ROOT

ASSIGNMENTS = sorted((ROOT / "assignments").glob("*/*.ipynb"))
LIBRARY = ROOT / "lib" / "backprop_course"


def headings(notebook):
    return re.findall(r"^#+ (.+)$", re.sub(r"(?s)```.*?```", "", prose(notebook)), flags=re.MULTILINE)


def links(notebook):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$|`.*?`", "", prose(notebook)))


def leads_somewhere(link, origin):
    name, _, anchor = unquote(link).partition("#")
    target = (origin.parent / name).resolve() if name else origin
    if target not in [*LESSONS, *ASSIGNMENTS, *LIBRARY.glob("*.py")]:
        return False
    return not anchor or anchor in [heading.replace(" ", "-") for heading in headings(read(target))]


@pytest.mark.parametrize("path", LESSONS + ASSIGNMENTS, ids=lambda path: path.stem)
def test_every_link_resolves(path):
    found = links(read(path))

    assert found
    assert [link for link in found if not leads_somewhere(link, path)] == []


@pytest.mark.parametrize(
    "link", ["01_sgd.ipynb#the-update-rule", "01_SGD.ipynb#Nowhere", "../README.md", "https://example.org/"]
)
def test_a_broken_link_or_one_outside_the_students_files_is_noticed(link):
    assert leads_somewhere("01_sgd.ipynb#The-update-rule", LESSONS[0])
    assert not leads_somewhere(link, LESSONS[0])


def test_the_map_links_to_every_lesson_and_assignment():
    reached = {(LESSONS[0].parent / link).resolve() for link in links(lesson(0))}

    assert len(ASSIGNMENTS) == 4
    assert reached >= {*LESSONS[1:], *ASSIGNMENTS}


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_a_lesson_ends_with_links_to_the_next_and_to_an_assignment(number):
    last = lesson(number).cells[-1].source

    assert "](../assignments/" in last
    assert all(f"]({following.name})" in last for following in LESSONS[number + 1 : number + 2])


def test_every_pointer_of_the_checker_names_a_section():
    pointers = {value for value in vars(lessons).values() if isinstance(value, lessons.Lesson)}
    pointers |= {mistake.lesson for mistake in MISTAKES.values()}
    pointers |= {exercise.lesson for exercise in exercises().values() if exercise.lesson}
    sections = {(number, heading) for number in range(len(LESSONS)) for heading in headings(lesson(number))}

    assert len(pointers) > 15
    assert pointers - sections == set()

"""What the two pages share: their templates, and an assignment's headings."""

import re
from dataclasses import dataclass
from functools import cache

import jinja2

from ..cells import exercise_of, is_answer, is_graded, name_of, points_of
from ..grading.master import Master
from ..lms.spreadsheet import write_number
from ..wording import counted
from . import markup

_HEADING = re.compile(r"^#+ +(.+?)(?: \([\d.]+ points?\b.*\))? *$", re.MULTILINE)


@dataclass(frozen=True)
class Outline:
    """An assignment's title, and the title of each exercise by its name, in order."""

    title: str
    points: float
    exercises: dict[str, str]
    in_words: frozenset[str]  # the exercises that are answered in Markdown


def outline_of(master: Master) -> Outline:
    """From the students' version, so that no heading can give anything away."""
    cells = master.release.cells
    headings = {
        name_of(cell): found[-1] if name_of(cell).endswith("-task") else found[0]
        for cell in cells
        if cell.cell_type == "markdown" and (found := _HEADING.findall(cell.source.replace("`", "")))
    }
    names = (exercise_of(name_of(cell)) for cell in cells if is_graded(cell))
    exercises = {name: headings.get(f"{name}-task", name) for name in names}
    in_words = frozenset(exercise_of(name_of(cell)) for cell in cells if is_answer(cell) and cell.cell_type != "code")
    return Outline(next(iter(headings.values()), master.name), sum(map(points_of, cells)), exercises, in_words)


def render(template: str, **values: object) -> str:
    # JSON can carry half of a surrogate pair, which no file can.
    return _templates().get_template(template).render(values).encode(errors="replace").decode()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"number": write_number, "counted": counted, "code": markup.code}
    templates.filters |= {"prose": markup.prose, "checker_prose": markup.checker_prose}
    return templates

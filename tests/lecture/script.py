"""Reading the lecture's master as the lecturer's script."""

import re

from backprop_course.course.lecture import has_tag, slide_type


def slides_of(notebook):
    """The cells, as one list for each slide."""
    slides = []
    for cell in notebook.cells:
        if slide_type(cell) == "slide":
            slides.append([])
        slides[-1].append(cell)
    return slides


def typed_cells(notebook):
    return [cell for cell in notebook.cells if has_tag(cell, "typed")]


def notes_of(slide):
    return "\n".join(cell.source for cell in slide if slide_type(cell) == "notes")


def minutes(slide):
    """In the full lecture, and in the short version."""
    full, short = re.match(r"\*\*(\d+) min\*\*(?: \(short: (\d+)\))?", notes_of(slide)).groups()
    return int(full), 0 if has_tag(slide[0], "optional") else int(short or full)


def mistakes(notebook):
    """Each typed cell in which the notes say to make a mistake, with the code that then stands in it."""
    for slide in slides_of(notebook):
        for wrong, right in re.findall(r"\*\*Mistake on purpose:\*\* type `(.+?)` for `(.+?)`", notes_of(slide)):
            (cell,) = [cell for cell in slide if has_tag(cell, "typed")]
            assert cell.source.count(right) == 1
            yield cell, cell.source.replace(right, wrong)

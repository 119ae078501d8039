"""The live-coding copy of the lecture, made from its master.

In the master, a code cell tagged `typed` is one that the lecturer types. Its lines up to and including
the first comment are the prompt, and the cell after it, tagged `check`, shows whether the code is right.
Whatever the room must not see moves into `cell.metadata["lecture"]`, where the extension in live/ reads it.
"""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING

from .folder import CourseError

if TYPE_CHECKING:
    from nbformat import NotebookNode

MOST_LINES = 8  # of code in a typed cell; more than this loses the room


def live_copy(master: NotebookNode) -> NotebookNode:
    """The master with prompts in place of the typed cells, and with no speaker notes or outputs in view."""
    live = deepcopy(master)
    live.metadata = {key: live.metadata[key] for key in ("kernelspec", "backprop_course") if key in live.metadata}
    cells, live.cells = live.cells, []
    for cell, following in zip(cells, [*cells[1:], None]):
        if slide_type(cell) == "notes":
            _attach_notes(cell, live.cells)
            continue
        cell.metadata = {key: cell.metadata[key] for key in ("slideshow", "tags") if key in cell.metadata}
        cell.metadata["deletable"] = False
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if has_tag(cell, "typed"):
                _leave_prompt(cell, following)
            # "Run All" then goes on past a cell that is half typed, and past the check that it fails.
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", ()), "raises-exception"})
        live.cells.append(cell)
    return live


def slide_type(cell: NotebookNode) -> str | None:
    """One of slide, fragment, notes and skip; or None, for a cell that appears with the one before it."""
    kind: str | None = cell.metadata.get("slideshow", {}).get("slide_type")
    return kind


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def _attach_notes(notes: NotebookNode, earlier: list[NotebookNode]) -> None:
    slides = [cell for cell in earlier if slide_type(cell) == "slide"]
    if not slides:
        raise _fault(notes, "holds speaker notes, but no slide comes before it")
    hidden = slides[-1].metadata.setdefault("lecture", {})
    hidden["notes"] = f"{hidden.get('notes', '')}\n\n{notes.source}".strip()


def _leave_prompt(cell: NotebookNode, following: NotebookNode | None) -> None:
    lines = cell.source.splitlines()
    comments = [number for number, line in enumerate(lines) if line.lstrip().startswith("#")]
    if not comments:
        raise _fault(cell, "is tagged `typed`, so it needs a comment line as its prompt")
    length = sum(1 for line in lines if line.strip()) - len(comments)
    if length > MOST_LINES:
        raise _fault(cell, f"has {length} lines of code to type. The limit is {MOST_LINES}, so split it")
    if following is None or not has_tag(following, "check"):
        raise _fault(cell, "is tagged `typed`, so the next cell must be tagged `check`")
    given = lines[: comments[0] + 1]
    indent = given[-1].partition("#")[0]
    prompt = "\n".join([*given, f"{indent}..."] if indent else given)  # a block needs a body to run at all
    cell.metadata["lecture"] = {"prompt": prompt, "answer": cell.source}
    cell.source = prompt


def _fault(cell: NotebookNode, problem: str) -> CourseError:
    first_line = cell.source.partition("\n")[0]
    return CourseError(f"In the lecture's master, the cell that starts {first_line!r} {problem}.")

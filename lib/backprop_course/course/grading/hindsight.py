"""Which of a student's statements spoil an answer after it was given, found without running anything.

Having answered, students try things out: `x = [7, 7]` where the answer reads `x`, `shapes = shapes()`, or a second
`helper` for the next exercise. Run from the top, these change what the tests see.
"""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from .sources import bound_by, changed_by, globals_read, squeezed, statements, text_of


@dataclass(frozen=True)
class Spoilers:
    lines: dict[int, tuple[int, ...]]  # for each cell, the first lines of the statements to leave out
    last: int  # the last cell to run before the tests


def find_spoilers(
    cells: Mapping[int, str], theirs: Collection[int], answers: Collection[int], asked: frozenset[str], test: int
) -> Spoilers | None:
    """The statements below an answer that change it, or something that it reads. None if they can't matter.

    `cells` is all the code but the tests, by index. The student wrote `theirs`, of which `answers` are to define the
    names `asked`. `test` is the index of the exercise's last test.
    """
    code = [(index, statement) for index, source in cells.items() for statement in statements(source) or ()]
    defining = [at for at, (index, each) in enumerate(code) if index in answers and bound_by([each]) & asked]
    if not defining:
        return None
    answered = max((at for at in defining if isinstance(code[at][1], ast.FunctionDef)), default=defining[0])
    needs = _needs(asked, [statement for _, statement in code])

    lines: dict[int, tuple[int, ...]] = {}
    last, known, seen = test, frozenset[str](), set()
    for at, (index, statement) in enumerate(code):
        changed = changed_by(statement)
        if changed.isdisjoint(needs | {"*"}):
            continue
        text = squeezed(text_of(statement, cells[index]))
        if at > answered and index in theirs and text not in seen:  # a repeated import changes nothing
            if "*" in changed or changed & needs & known:
                lines[index] = (*lines.get(index, ()), statement.lineno)
            else:
                last = max(last, index)
        known |= changed
        seen.add(text)
    return Spoilers(lines, last) if lines and (min(lines) < test or last > test) else None


def _needs(asked: frozenset[str], code: list[ast.stmt]) -> frozenset[str]:
    """These names, the globals that their definitions read, and so on."""
    links = [(changed_by(statement), globals_read(statement)) for statement in code]
    needs, before = asked, frozenset[str]()
    while needs != before:
        before = needs
        needs = needs.union(*(read for changed, read in links if changed & before))
    return needs

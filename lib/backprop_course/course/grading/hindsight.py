"""Which of a student's statements spoil an answer after it was given, found without running anything.

Having answered, students try things out: `x = [7, 7]` or `x.append(7)` where the answer reads `x`,
`shapes = shapes()`, or a second `helper` for the next exercise. Run from the top, these change what the tests see.
"""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..sources import SCOPES, bound_by, changed_by, globals_read, reachable, squeezed, statements, text_of

_DEFINITIONS = SCOPES | ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Spoilers:
    lines: dict[int, tuple[int, ...]]  # for each cell, the first lines of the statements to leave out
    last: int  # the last cell to run before the tests


def find_spoilers(
    cells: Mapping[int, str], theirs: Collection[int], answers: Collection[int], asked: frozenset[str], test: int
) -> list[Spoilers]:
    """What to try leaving out from below an answer: the statements that assign to it or to something that it reads,
    and then also other cells' that can get at its data, since any call may change a list or an array in place.

    `cells` is all the code but the tests, by index. The student wrote `theirs`, of which `answers` are to define the
    names `asked`. `test` is the index of the exercise's last test.
    """
    code = [(index, statement) for index, source in cells.items() for statement in statements(source) or ()]
    defining = [at for at, (index, each) in enumerate(code) if index in answers and bound_by([each]) & asked]
    if not defining:
        return []
    answered = max((at for at in defining if isinstance(code[at][1], ast.FunctionDef)), default=defining[0])
    links = [(changed_by(statement), globals_read(statement)) for _, statement in code]
    needs = reachable(asked, links)
    data = needs & bound_by(statement for _, statement in code if not isinstance(statement, _DEFINITIONS))

    assigning: list[tuple[int, int]] = []  # cell and line
    handling: list[tuple[int, int]] = []
    last, known, seen = test, frozenset[str](), set()
    for at, ((index, statement), (changed, read)) in enumerate(zip(code, links)):
        afterthought = at > answered and index in theirs
        if changed.isdisjoint(needs | {"*"}):
            # What the answer's own cell does with its data is part of the answer.
            scratch = afterthought and index not in answers and not isinstance(statement, _DEFINITIONS)
            if scratch and data and data & reachable(read, links):
                handling.append((index, statement.lineno))
            continue
        text = squeezed(text_of(statement, cells[index]))
        if afterthought and text not in seen:  # a repeated import changes nothing
            if "*" in changed or changed & needs & known:
                assigning.append((index, statement.lineno))
            else:
                last = max(last, index)
        known |= changed
        seen.add(text)

    def matter(places: list[tuple[int, int]]) -> bool:
        return any(index < test or last > test for index, _ in places)

    trials = [assigning] * matter(assigning) + [assigning + handling] * matter(handling)
    return [_spoilers(places, last) for places in trials]


def _spoilers(places: Collection[tuple[int, int]], last: int) -> Spoilers:
    return Spoilers({cell: tuple(line for index, line in places if index == cell) for cell, _ in places}, last)

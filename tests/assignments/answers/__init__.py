"""Wrong and right answers to every automatically marked exercise. Model-written and model-labelled."""

from tests.assignments.answers import ps1, ps2, ps3, ps4
from tests.assignments.marking import answer_cells, with_body

ANSWERS = {
    "ps1_neuron": ps1.ANSWERS,
    "ps2_backprop": ps2.ANSWERS,
    "ps3_debugging": ps3.ANSWERS,
    "ps4_beyond": ps4.ANSWERS,
}


def source(ps, exercise, answer):
    """The whole answer cell. An answer is a function's body, or a pair (old, new) that edits the master's."""
    if isinstance(answer, str):
        return with_body(ps, exercise, answer)
    old, new = answer
    cell = answer_cells(ps)[exercise]
    assert old in cell, f"the master's {exercise} has no {old!r}"
    return "\n".join(line for line in cell.replace(old, new).splitlines() if not line.lstrip().startswith("#"))

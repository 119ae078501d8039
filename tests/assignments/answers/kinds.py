import ast
import textwrap
from dataclasses import dataclass

from tests.lessons.notebooks import cell, lesson


@dataclass(frozen=True)
class Answers:
    """`pasted` is the nearest code from the lessons, for a variant that such code must fail."""

    wrong: list
    right: list
    pasted: str | None = None


def lesson_body(number, cell_id):
    """The body of the first function in this cell of a lesson, without its docstring."""
    source = cell(lesson(number), cell_id).source
    function = next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    first = function.body[bool(ast.get_docstring(function))]
    return textwrap.dedent("\n".join(source.splitlines()[first.lineno - 1 : function.end_lineno])) + "\n"


LESSON_NEURON = lesson_body(3, "step").partition("return ")[0]  # as far as δ
LESSON_BACKPROP = lesson_body(5, "backprop").replace("return ", "dW, db = ")


def lesson_backprop(*edits, before="", then="return dW, db"):
    """Lesson 5's `backprop` with these (old, new) edits, and a line before and after it."""
    code = LESSON_BACKPROP
    for old, new in edits:
        assert old in code, old
        code = code.replace(old, new)
    return f"{before}\n{code}{then}"

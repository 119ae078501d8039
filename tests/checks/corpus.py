"""Labelled answers, each written as an edit to a right one. Model-written and model-labelled.

A label is the name that the mistake should get, `a+b` for two at once, or `a|b` if either is a true description.
`?` marks a mistake for which the catalogue has no name, so that it should be located only.
"""

import inspect
import linecache
import textwrap
from dataclasses import dataclass
from itertools import count

from tests.checks import answers

_FILES = count()


def notebook(source):
    """The variables of a notebook that has every right answer, and has then run `source`."""
    scope = {"__name__": "__main__"}
    for cell in (inspect.getsource(answers), textwrap.dedent(source)):
        file = f"<cell {next(_FILES)}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(keepends=True), file)
        exec(compile(cell, file, "exec"), scope)
    return scope


@dataclass(frozen=True)
class Answer:
    """`kind` is None for a right answer. `steps` are those that a diagnosis may blame."""

    exercise: str
    name: str
    function: object
    kind: str | None = None
    steps: tuple = ()

    def outcome(self, report):
        """Whether the report caught, located, named and misnamed this wrong answer."""
        names = {finding.mistake for finding in report.findings} - {None}
        labels = [set(label.split("+")) for label in self.kind.split("|")]
        located = bool(report.findings) and {finding.step for finding in report.findings} <= set(self.steps)
        return not report.passed, located, names in labels, not any(names <= label for label in labels)


class Style:
    """One way of writing an exercise, which is itself a right answer. Edits are given as old, new, old, new, …"""

    def __init__(self, batch, exercise, source=None):
        self.batch, self.exercise = batch, exercise
        self.source = textwrap.dedent(source or inspect.getsource(getattr(answers, exercise)))
        self.right()

    def right(self, *edits):
        self.wrong(None, "", *edits)

    def wrong(self, kind, steps, *edits):
        source = self.source
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in source, f"{old!r} is not in this {self.exercise}"
            source = source.replace(old, new)
        name = f"{self.exercise} {len(self.batch)}: {edits[-1].strip()[:50] if edits else 'unedited'}"
        self.batch.append(Answer(self.exercise, name, notebook(source)[self.exercise], kind, tuple(steps.split())))


def collected(module):
    """The answers in a module laid out like student_answers."""
    wrong = [Answer("backprop", f.__name__, f, kind, steps) for f, kind, steps in module.WRONG]
    return wrong + [Answer("backprop", f.__name__, f) for f in module.RIGHT]

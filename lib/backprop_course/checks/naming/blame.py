"""From each step's observations to findings: where it first goes wrong, and each mistake blamed once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cases import describe
from ..numerical import flat
from ..report import Finding, Verdict, named, title
from .rewrites import Change, Equation
from .search import Explanation, Observation, explain

_SUBJECTS = {
    "output_delta": "δ",
    "hidden_delta": "δ",
    "pre_activation": "z",
    "activation": "a",
    "value": "The value",
}


@dataclass(frozen=True, eq=False)
class Evidence:
    """One step's equation, and the student's values for it in the order in which they are computed."""

    step: str
    equation: Equation
    observations: Sequence[Observation]

    @cached_property
    def wrong(self) -> bool:
        return any(seen.wrong for seen in self.observations)

    @property
    def telling(self) -> bool:
        """Whether agreement means anything. Zeros agree with every equation."""
        return any(seen.right.any() for seen in self.observations)

    def explained(self, pairs: bool = True) -> Fault:
        return Fault(self, explain(self.equation, self.observations, pairs))


@dataclass(frozen=True)
class Fault:
    evidence: Evidence
    changes: Explanation | None

    @property
    def firm(self) -> bool:
        """Whether the changes give the student's very numbers, and not only their direction."""
        return self.changes is not None and self.changes[0].mistake != "gradient_rescaled"

    def where(self) -> tuple[str, int | None]:
        """A sentence on the first wrong value, and its layer if the case is a network."""
        step = self.evidence.step
        seen = next(seen for seen in self.evidence.observations if seen.wrong)
        subject, case = _SUBJECTS.get(step, f"The {title(step)}"), describe(seen.case)
        layer = seen.scene.l if "weights" in seen.case and seen.scene.l else None
        opening = f"{subject} first goes wrong at layer {layer} of" if layer else f"{subject} is wrong for"
        return " ".join([f"{opening} {case}.", *self._remarks(seen)]), layer

    def _remarks(self, seen: Observation) -> Iterator[str]:
        if seen.got is None:
            yield "There is no array of numbers for it."
        elif seen.got.shape != seen.right.shape:
            form = "is one number" if seen.got.size == 1 else f"has shape {seen.got.shape}"
            yield f"It {form}, where shape {seen.right.shape} is due."
        elif not np.isfinite(seen.got).all():
            largest = np.abs(flat(dict(seen.case))).max(initial=0)
            yield "It holds nan or inf." + f" The inputs there are as large as {largest:.0f}." * bool(largest > 100)
        elif not self.changes and not seen.got.any():
            yield "It is all zeros."
        failing = {id(other.case) for other in self.evidence.observations if other.wrong}
        fine = next((other.case for other in self.evidence.observations if id(other.case) not in failing), None)
        if fine and not self.changes:
            alike = describe(fine) == describe(seen.case)
            yield f"It is right for {'other numbers of the same shapes' if alike else describe(fine)}."


def blame(faults: Sequence[Fault]) -> Verdict:
    """A finding for each change. One that has been blamed on an earlier step is not blamed again."""
    findings: list[Finding] = []
    first: dict[Change, int] = {}
    repeated = set()
    for fault in faults:
        step, (where, layer) = fault.evidence.step, fault.where()
        if fault.changes is None:
            findings.append(Finding(step, where, layer))
        for change in fault.changes or ():
            if change in first:
                findings[first[change]] = findings[first[change]].adding(f"The same happens in your {title(step)}.")
                repeated.add(step)
            else:
                first[change] = len(findings)
                findings.append(named(step, change.mistake, f"{where} {change.seen}".strip(), layer))
                where = "There is a second slip in the same place."
    return Verdict(findings, repeated=frozenset(repeated))


def judge(*evidence: Evidence) -> Verdict:
    """The verdict on steps whose values can all be read directly."""
    return blame([step.explained() for step in evidence if step.wrong])

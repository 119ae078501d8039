"""From each step's observations to findings: where it first goes wrong, and each mistake blamed once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cases import describe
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
        sentence = (
            f"{subject} first goes wrong at layer {layer} of {case}." if layer else f"{subject} is wrong for {case}."
        )
        if seen.got is None:
            return f"{sentence} There is no array of numbers for it.", layer
        if seen.got.shape != seen.right.shape:
            return f"{sentence} It has shape {seen.got.shape}, not {seen.right.shape}.", layer
        if not np.isfinite(seen.got).all():
            return f"{sentence} It holds nan or inf.", layer
        return sentence + (" It is all zeros." if not self.changes and not seen.got.any() else ""), layer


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

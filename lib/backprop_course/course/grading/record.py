"""What grading knows of a submission and nbgrader's gradebook has no room for."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

OTHER_FILE = "The file that was graded is"  # starts a note that reports no repair


@dataclass(frozen=True)
class Finding:
    """One of the checker's findings. `message` and `lesson` are None if they could tell of a hidden case."""

    step: str | None
    layer: int | None
    mistake: str | None
    message: str | None = None
    lesson: str | None = None

    @property
    def hidden(self) -> bool:
        return self.message is None


@dataclass(frozen=True)
class Verdict:
    """How a test cell ended. All of it may be shown to the student."""

    passed: bool
    hidden: bool = False  # it failed in a hidden test
    error: str | None = None  # why it failed, when there is no finding to say so
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Record:
    master: str  # digests of what was graded: a record is stale when either has changed
    submission: str
    file: str | None = None
    failure: str | None = None  # why it could not be graded
    notes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    answers: dict[str, str] = field(default_factory=dict)  # the source of each answer cell that was attempted
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    scores: dict[str, float | None] = field(default_factory=dict)  # automatic scores, as put in the gradebook
    marked_on: dict[str, str] = field(default_factory=dict)  # digests of the work that each graded cell judges


def record_bytes(record: Record) -> bytes:
    return json.dumps(asdict(record), indent=1).encode()


def read_record(path: Path) -> Record | None:
    """None for a record that is missing or damaged: the submission is then graded again."""
    try:
        saved = json.loads(path.read_bytes())
        verdicts = {
            name: Verdict(**verdict | {"findings": tuple(Finding(**finding) for finding in verdict["findings"])})
            for name, verdict in saved["verdicts"].items()
        }
        return Record(**saved | {"notes": tuple(saved["notes"]), "flags": tuple(saved["flags"]), "verdicts": verdicts})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None

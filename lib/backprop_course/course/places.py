"""Where one student's files for one assignment are, in nbgrader's folders."""

import glob
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .files import digest_of
from .folder import Course

TIMESTAMP = "timestamp.txt"
RECEIPTS = (TIMESTAMP, "submission_secret.txt")  # the exchange writes these, and needs them to hand feedback back
TEXTS = (".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".tex", ".txt", ".md")
PICTURES = (".png", ".jpg", ".jpeg", ".heic", ".webp", ".gif", ".tif", ".tiff")


@dataclass(frozen=True)
class Places:
    course: Course
    assignment: str
    student: str

    def _under(self, step: str) -> Path:
        return Path(self.course.directory.format_path(step, self.student, self.assignment))

    @property
    def submitted(self) -> Path:
        return self._under(self.course.directory.submitted_directory)

    @property
    def autograded(self) -> Path:
        return self._under(self.course.directory.autograded_directory) / f"{self.assignment}.ipynb"

    @property
    def feedback(self) -> Path:
        return self._under(self.course.directory.feedback_directory)

    @property
    def record(self) -> Path:
        # Not beside the autograded notebook: nbgrader empties that folder, and copies the student's files into it.
        return self._under(os.path.join(self.course.directory.autograded_directory, ".records")) / "record.json"

    def files(self) -> list[Path]:
        """What was handed in. Links are left out, since they could lead to a master or to somebody else's work."""
        found = []
        for folder, folders, names in os.walk(self.submitted):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
            found += [Path(folder, name) for name in names if not name.startswith("._") and name not in RECEIPTS]
        return sorted(path for path in found if path.is_file() and not path.is_symlink())

    def digest(self, files: Iterable[Path]) -> str:
        """Changes with the names and contents of the files that may hold answers."""
        return digest_of(self.submitted, (each for each in files if may_be_notebook(each) or is_document(each)))


def may_be_notebook(path: Path) -> bool:
    """Browsers and editors save `ps1.ipynb` as `ps1.ipynb.json`, `ps1.ipynb.txt`, `ps1.json` or plain `ps1`."""
    return ".ipynb" in path.name.lower() or path.suffix.lower() in ("", ".json")


def is_document(path: Path) -> bool:
    """Text or a picture, in which a person could read answers."""
    return path.suffix.lower() in TEXTS + PICTURES and not may_be_notebook(path)


def students_who_handed_in(course: Course, assignment: str) -> list[str]:
    directory = course.directory
    before, _, after = directory.format_path(directory.submitted_directory, "\0", assignment).partition("\0")
    folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
    students = {folder.removeprefix(before).removesuffix(after) for folder in folders if os.path.isdir(folder)}
    return sorted(students - excluded(course))


def excluded(course: Course) -> set[str]:
    """The students whom nbgrader is set to pass over."""
    return set(course.directory.student_id_exclude.split(","))

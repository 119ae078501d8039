"""Zips of feedback: one of plain pages, and one in the form that each LMS takes back."""

import io
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from . import canvas, moodle
from .gradebook import Person
from .origins import Lms, Origin

FEEDBACK_ZIPS: dict[Lms, str] = {
    "plain": "feedback.zip",
    "canvas": "canvas-feedback.zip",
    "moodle": "moodle-feedback.zip",
}


class FeedbackZips(ExitStack):
    """Writes into `folder` those zips that get a file."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._zips: dict[Lms, zipfile.ZipFile] = {}

    def add_plain(self, student: str, page: str) -> None:
        self._write("plain", f"{student}.html", page)

    def add_for_canvas(self, origin: Origin, page: str, notebook: Callable[[], str]) -> None:
        """Canvas hands the file out under the name of the student's upload, so it has to be of that kind."""
        stem = canvas.feedback_stem(origin)
        if origin.suffix == ".ipynb":
            self._write("canvas", f"{stem}.ipynb", notebook())
        elif origin.suffix == ".zip":
            with zipfile.ZipFile(content := io.BytesIO(), "w") as inner:
                inner.writestr("feedback.html", page)
            self._write("canvas", f"{stem}.zip", content.getvalue())
        else:
            self._write("canvas", f"{stem}.html", page)

    def add_for_moodle(self, recipients: Sequence[Person], page: str) -> None:
        for recipient in recipients:
            self._write("moodle", moodle.feedback_name(recipient.name, recipient.lms_id), page)

    def _write(self, lms: Lms, name: str, content: str | bytes) -> None:
        if lms not in self._zips:
            archive = zipfile.ZipFile(self._folder / FEEDBACK_ZIPS[lms], "w", zipfile.ZIP_DEFLATED)
            self._zips[lms] = self.enter_context(archive)
        self._zips[lms].writestr(name, content)

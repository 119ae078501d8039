"""The course folder: its nbgrader settings, and where its masters and releases are."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import Config

CONFIG_FILE = "nbgrader_config.py"


class CourseError(Exception):
    """Something that the user can put right. The command shows the message, with no traceback."""


class Course:
    """An instructor's course: the folder that holds nbgrader_config.py."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (self.root / CONFIG_FILE).is_file():
            raise CourseError(
                f"{self.root} has no {CONFIG_FILE}. This command is for instructors, in the top folder of a clone of "
                "the course's repository. The students' zip and `backprop lab FOLDER` have no solutions to work from."
            )

    @classmethod
    def of(cls, converter: Any) -> Course:
        """The course that one of nbgrader's own commands is working on, with the settings of its command line."""
        course = cls(Path(converter.coursedir.root))
        course.config, course.directory = converter.config, converter.coursedir
        return course

    @cached_property
    def config(self) -> Config:
        """The settings in nbgrader_config.py."""
        from traitlets.config.loader import PyFileConfigLoader

        config: Config = PyFileConfigLoader(CONFIG_FILE, path=str(self.root)).load_config()
        config.CourseDirectory.root = str(self.root)
        return config

    @cached_property
    def directory(self) -> CourseDirectory:
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    def assignments(self) -> list[str]:
        """The names of the assignments that have a master."""
        masters = (self.root / self.directory.source_directory).glob("[!.]*/[!.]*.ipynb")
        return sorted({master.parent.name for master in masters})

    def master(self, assignment: str) -> Path:
        """solutions/<assignment>/<assignment>.ipynb."""
        if assignment not in self.assignments():
            known = ", ".join(self.assignments()) or "none"
            raise CourseError(f"There is no assignment {assignment!r}. This course has: {known}.")
        path: Path = self.root / self.directory.source_directory / assignment / f"{assignment}.ipynb"
        if not path.is_file():
            raise CourseError(f"The master in {path.parent} must be named {path.name}.")
        return path

    def exports(self, assignment: str) -> Path:
        return self.root / "exports" / assignment

    def release(self, assignment: str) -> Path:
        """assignments/<assignment>/<assignment>.ipynb."""
        path: Path = self.root / self.directory.release_directory / assignment / f"{assignment}.ipynb"
        return path

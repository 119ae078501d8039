"""The same repair, confinement and scoring for `nbgrader autograde` and formgrader's Autograde button."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from ..folder import Course, CourseError
from ..places import Places, is_document
from .gradebook import open_gradebook, register
from .grader import Grader
from .kernels.launch import launcher_for
from .master import Master, load_master
from .settings import Grading


class GradingExporter(NotebookExporter):
    """nbgrader's `Autograde.exporter_class`.

    Autograde exports each notebook twice: from submitted/ to autograded/, and then in place. The first pass is
    replaced whole, since a preprocessor is only ever given a file that nbformat could read.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        autograde: Any = self.parent
        self.course = Course.of(autograde)
        # Autograde gives up on an assignment that is not in the gradebook before it exports anything.
        files = [notebooks[0] for notebooks in autograde.assignments.values()]
        names = {autograde.init_single_notebook_resources(file)["nbgrader"]["assignment"] for file in files}
        self.trusted = Grading(config=self.config).trust_submissions
        try:  # here, because Autograde deletes a student's last result before it exports their notebook
            self.masters = {name: self._ready(name) for name in names.intersection(self.course.assignments())}
        except CourseError as error:
            autograde.log.error("%s", error)
            raise NbGraderException(str(error)) from error

    def _ready(self, assignment: str) -> Master:
        master = load_master(self.course, assignment)
        with launcher_for(self.course.root, self.trusted) as launcher, open_gradebook(self.course) as gradebook:
            Grader(self.course, master, gradebook).rehearse(launcher)
            register(gradebook, master)
        return master

    def from_filename(self, filename: str, resources: dict[str, Any] | None = None, **kw: Any) -> Any:
        ids = (resources or {})["nbgrader"]
        places = Places(self.course, ids["assignment"], ids["student"])
        if Path(filename) == places.autograded:
            return super().from_filename(filename, resources, **kw)

        with launcher_for(self.course.root, self.trusted) as launcher, open_gradebook(self.course) as gradebook:
            grader = Grader(self.course, self.masters[places.assignment], gradebook)
            files = [path for path in places.files() if path == Path(filename) or is_document(path)]
            job = grader.prepare(places, files)
            record, notebook = grader.finish(job, grader.run(job, launcher))
        if record.failure:
            self.log.error("%s could not be graded: %s.", places.student, record.failure)
        for remark in dict.fromkeys((*record.notes, *record.flags)):
            self.log.warning("%s: %s", places.student, remark)
        return self.from_notebook_node(notebook, resources, **kw)  # type: ignore[no-untyped-call]

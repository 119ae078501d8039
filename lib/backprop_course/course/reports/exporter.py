"""Makes `nbgrader generate_feedback` and formgrader's button write our feedback page. See nbgrader_config.py."""

from typing import Any

from nbconvert.exporters.exporter import Exporter
from traitlets import default

from ..folder import Course
from ..grading.master import Master, load_master
from ..grading.results import read_results
from .feedback import feedback_page
from .pages import outline_of


class FeedbackExporter(Exporter):
    """Never opens the notebook that it is given, whose cells and outputs hold the hidden tests."""

    output_mimetype = "text/html"

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self._masters: dict[str, Master] = {}

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_filename(  # type: ignore[override]  # like nbconvert's own HTML exporter, it returns text
        self, filename: str, resources: dict[str, Any], **kw: Any
    ) -> tuple[str, dict[str, Any]]:
        course = Course.of(self.parent)
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        if assignment not in self._masters:
            self._masters[assignment] = load_master(course, assignment)
        master = self._masters[assignment]
        (result,) = read_results(course, master, [student])
        page = feedback_page(outline_of(master), result)
        return page, resources | {"output_extension": self.file_extension}

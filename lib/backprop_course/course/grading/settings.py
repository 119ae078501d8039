"""The `c.Grading` settings of nbgrader_config.py."""

from traitlets import Bool, Float, Int
from traitlets.config import Configurable

from .kernels.limits import Limits


class Grading(Configurable):
    """How submissions are run."""

    trust_submissions = Bool(False, help="Run submitted code unconfined, with all of your own rights.").tag(config=True)
    cell_seconds = Float(Limits.cell_seconds, min=0, help="Processor time for one cell.").tag(config=True)
    notebook_seconds = Float(Limits.notebook_seconds, min=0, help="Time for one submission.").tag(config=True)
    memory_mb = Int(Limits.memory_mb, min=1, help="Memory for one submission.").tag(config=True)
    disk_mb = Int(Limits.disk_mb, min=1, help="Room for the files that one submission writes.").tag(config=True)

    @property
    def limits(self) -> Limits:
        return Limits(self.cell_seconds, self.notebook_seconds, self.memory_mb, self.disk_mb)

import pytest

from backprop_course.course.folder import Course


@pytest.fixture
def bare(tmp_path):
    """A course that knows the assignments' names and no more, which is all that reading an LMS's files needs."""
    root = tmp_path / "my coursé [2027]"
    for name in ("ps1_neuron", "ps2_backprop"):
        (root / "solutions" / name).mkdir(parents=True)
        (root / "solutions" / name / f"{name}.ipynb").touch()
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.source_directory = "solutions"', encoding="utf-8")
    return Course(root)

import pytest

from tests.grading.classroom import Classroom


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "my coursé [2]")

import pytest

from backprop_course.course.notebooks import read_notebook
from tests.lecture.slides import MASTER
from tests.support.course import ROOT


@pytest.fixture
def master():
    return read_notebook(ROOT / MASTER)

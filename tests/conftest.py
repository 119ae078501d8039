import os

import pytest

from tests.support.course import copy_course
from tests.support.lab import JupyterLab, find_chromium


@pytest.fixture
def course(tmp_path):
    """The path of a fresh copy of the course, in a folder with a space and an accent in its name."""
    return copy_course(tmp_path / "my coursé")


@pytest.fixture(scope="session")
def chromium():
    """The browser's path. Every browser test asks for this, directly or through `lab`."""
    if path := find_chromium():
        return path
    reason = "browser tests need `chromium` on PATH"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    """JupyterLab in Chromium on a copy of the course, `lab.folder`, shared by a module's tests."""
    with JupyterLab(copy_course(tmp_path_factory.mktemp("lab"))) as running:
        yield running

"""Finding, reading and running the lessons."""

import nbformat
from nbclient import NotebookClient

from tests.support.course import ROOT

LESSONS = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))

# The kernel's own sockets belong to ZeroMQ, which does not go through Python's socket module.
OFFLINE_AND_STRICT = """
import sys, warnings

def refuse_the_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        raise RuntimeError("a lesson must run offline")

sys.addaudithook(refuse_the_network)
warnings.simplefilter("always")
"""


def read(path):
    return nbformat.read(path, as_version=nbformat.NO_CONVERT)


def lesson(number):
    return read(LESSONS[number])


def cell(notebook, cell_id):
    (found,) = (each for each in notebook.cells if each.id == cell_id)
    return found


def prose(notebook):
    return "\n\n".join(each.source for each in notebook.cells if each.cell_type == "markdown")


def run(notebook, folder):
    """Run every cell in a fresh kernel that has no network and shows every warning. An error raises."""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(OFFLINE_AND_STRICT))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return notebook


def printed(notebook, stream):
    outputs = (output for each in notebook.cells for output in each.get("outputs", []))
    return "".join(output.text for output in outputs if output.get("name") == stream)

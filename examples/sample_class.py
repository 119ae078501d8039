"""Turns sample_class.toml into what Canvas would give you: a zip of submissions and a gradebook file."""

import copy
import csv
import io
import re
import shutil
import textwrap
import tomllib
import zipfile
from pathlib import Path

from nbformat import NotebookNode

from backprop_course.course.folder import CONFIG_FILE, Course
from backprop_course.course.notebooks import notebook_bytes, read_notebook
from backprop_course.course.release import student_version

ASSIGNMENT = "ps2_backprop"
CLASS = tomllib.loads(Path(__file__).with_name("sample_class.toml").read_text(encoding="utf-8"))
FIRST_ID = 1001

_SOLUTION = re.compile(r" *### BEGIN SOLUTION\n(.*?) *### END SOLUTION", re.DOTALL)
_OWN_PLACES = """
# The sample course keeps to its own folder, wherever yours keeps its gradebook and its students' work.
for step in ("submitted", "autograded", "feedback"):
    c.CourseDirectory[f"{step}_directory"] = step
for setting in ("db_url", "root"):
    c.CourseDirectory.pop(setting, None)
"""


def make_course(original: Course, folder: Path) -> Course:
    """A course of its own, with a copy of one assignment, the lessons and the settings."""
    for part in (original.master(ASSIGNMENT).parent, original.root / "notebooks"):  # `backprop lab` opens a lesson
        shutil.copytree(part, folder / part.relative_to(original.root), dirs_exist_ok=True)
    settings = (original.root / CONFIG_FILE).read_text(encoding="utf-8")
    (folder / CONFIG_FILE).write_text(settings + _OWN_PLACES, encoding="utf-8")
    return Course(folder)


def write_download(course: Course, students: list[dict], path: Path) -> Path:
    release, master = student_version(course, ASSIGNMENT), read_notebook(course.master(ASSIGNMENT))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number, student in enumerate(students, FIRST_ID):
            if student.get("mishap") != "nothing handed in":
                name = re.sub(r"\W", "", student["name"].lower()) + ("_LATE" if student.get("late") else "")
                file = student.get("file", f"{ASSIGNMENT}.ipynb")
                content = _as_uploaded(_worked(release, master, student), student.get("mishap"), file)
                download.writestr(f"{name}_{number}_{50000 + number}_{file}", content)
    return path


def write_gradebook(students: list[dict], path: Path) -> Path:
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", "ps1_neuron (71)", f"{ASSIGNMENT} (72)"],
        ["    Points Possible", "", "", "", "100.00", "100.00"],
        *([s["name"], n, f"sample{n}", "Made up", "80.00", ""] for n, s in enumerate(students, FIRST_ID)),
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def written_answers(student: dict) -> dict[str, dict]:
    return CLASS["written"].get(student.get("written"), {})


def _worked(release: NotebookNode, master: NotebookNode, student: dict) -> NotebookNode:
    solved = {cell.id: cell.source for cell in master.cells}
    slips = {name: body for slip in student.get("slips", []) for name, body in CLASS["slips"][slip].items()}
    notebook = copy.deepcopy(release)
    for cell in notebook.cells:
        if cell.id in written_answers(student):
            cell.source = written_answers(student)[cell.id]["answer"]
        elif cell.metadata.nbgrader.solution and cell.cell_type == "code" and cell.id not in student.get("skip", []):
            before, body, after = _SOLUTION.split(solved[cell.id], maxsplit=1)
            body = textwrap.indent(slips[cell.id], "    ") if cell.id in slips else re.sub(r"(?m)^ *#.*\n", "", body)
            remark = f"    # {student['remark']}\n" if "remark" in student else ""
            cell.source = (before + remark + body + after).rstrip()
    return notebook


def _as_uploaded(notebook: NotebookNode, mishap: str | None, file: str) -> bytes:
    if mishap == "metadata stripped":
        for cell in notebook.cells:
            cell.metadata.clear()
    content = notebook_bytes(notebook)
    if file.endswith(".zip"):
        with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
            archive.writestr(f"homework/{ASSIGNMENT}.ipynb", content)
        return zipped.getvalue()
    return content[: len(content) // 2] if mishap == "upload cut short" else content

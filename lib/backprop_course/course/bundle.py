"""`backprop bundle`: the one zip that students are given."""

import io
import zipfile
from pathlib import Path

from . import material
from .folder import Course, CourseError
from .notebooks import notebook_bytes, write_together
from .release import student_version

TOP = "backprop-course"
# What goes in is listed, never what stays out, so that nothing new in the course folder can slip in.
SET_UP = ("start.py", "requirements.txt", "pyproject.toml", "hatch_build.py", "LICENSE")
STUDENTS_README = "docs/students.md"
LIBRARY = "lib/backprop_course"


def contents(course: Course) -> dict[str, bytes]:
    """Each file of the bundle. Assignments come fresh from the masters, in case anyone has worked in assignments/."""
    root = course.root
    if missing := [name for name in (*SET_UP, STUDENTS_README, LIBRARY) if not (root / name).exists()]:
        raise CourseError(f"A bundle is made from a whole checkout of the course; {root} lacks {', '.join(missing)}.")
    library = [
        path
        for path in sorted((root / LIBRARY).rglob("*"))
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts)
    ]
    files = {path: path.read_bytes() for path in [*(root / name for name in SET_UP), *material.lessons(root), *library]}
    files[root / "README.md"] = (root / STUDENTS_README).read_bytes()
    files |= {course.release(name): notebook_bytes(student_version(course, name)) for name in course.assignments()}
    return {path.relative_to(root).as_posix(): content for path, content in files.items()}


def bundle(course: Course, out: Path) -> int:
    files, packed = contents(course), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{TOP}/{name}")
            entry.external_attr = 0o100644 << 16  # an ordinary file that the student may edit
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_together({out: packed.getvalue()})
    print(f"Wrote {out}: {len(material.lessons(course.root))} lessons, {len(course.assignments())} assignments.")
    print("Students unpack it and run `python start.py`.")
    return 0

"""`backprop bundle`: the one zip that students are given."""

import io
import time
import zipfile
from pathlib import Path

from . import material
from .files import write_together
from .folder import Course, CourseError
from .originals import LIBRARY, handouts

TOP = "backprop-course"
# What goes in is listed, never what stays out, so that nothing new in the course folder can slip in.
SET_UP = ("start.py", "requirements.txt", "pyproject.toml", "hatch_build.py", "LICENSE")
STUDENTS_README = "docs/students.md"


def contents(course: Course) -> dict[str, bytes]:
    """Each file of the bundle."""
    root = course.root
    if missing := [name for name in (*SET_UP, STUDENTS_README, LIBRARY) if not (root / name).exists()]:
        raise CourseError(f"A bundle is made from a whole checkout of the course; {root} lacks {', '.join(missing)}.")
    library = [
        path
        for path in sorted((root / LIBRARY).rglob("*"))
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts)
    ]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in [*map(root.joinpath, SET_UP), *library]}
    files["README.md"] = (root / STUDENTS_README).read_bytes()
    for name, content in handouts(root).items():
        files[name] = content
        files[f"{LIBRARY}/{material.INSIDE}/{name}"] = content  # for `backprop check` to compare with
    return files


def bundle(course: Course, out: Path) -> int:
    files, packed = contents(course), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{TOP}/{name}", time.localtime()[:6])
            entry.external_attr = 0o100644 << 16  # an ordinary file that the student may edit
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_together({out: packed.getvalue()})
    print(f"Wrote {out}: {len(material.lessons(course.root))} lessons, {len(course.assignments())} assignments.")
    print("Students unpack it and run `python start.py`.")
    return 0

"""`backprop lab`: put the course in a folder, and open it in JupyterLab."""

import os
import sysconfig
from pathlib import Path

from . import material
from .folder import CourseError
from .notebooks import read_notebook, write_together
from .stamp import fingerprint, worked_in

PACKAGE = Path(__file__).parents[1]


def put_course(folder: Path) -> list[str]:
    """Add the notebooks that `folder` lacks, and renew assignments that nobody has started. Says what it did."""
    # A wheel carries the notebooks inside the package; an editable install has them beside lib/.
    source = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parents[1]
    files: dict[Path, bytes] = {}
    kept = 0
    for original in [*material.lessons(source), *material.releases(source)]:
        path, content = folder / original.relative_to(source), original.read_bytes()
        if not os.path.lexists(path) or (not worked_in(path) and _cells_differ(path, original)):
            files[path] = content
        else:
            kept += 1
    write_together(files)
    return [f"Put {len(files)} notebooks in {folder}."] * bool(files) + [f"Left your {kept} as they were."] * bool(kept)


def _cells_differ(path: Path, original: Path) -> bool:
    return fingerprint(read_notebook(path)) != fingerprint(read_notebook(original))


def lab(folder: Path | None, options: list[str]) -> int:
    """Open the first lesson, and serve until interrupted. `options` go to JupyterLab."""
    if folder is not None:
        print(*put_course(folder), flush=True)
        os.chdir(folder)
    if not Path(material.FIRST_LESSON).is_file():
        raise CourseError(f"There is no course in {Path.cwd()}. `backprop lab FOLDER` puts one in FOLDER.")
    # So that `backprop` works in JupyterLab's terminals and cells, though no environment was activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])

    from jupyterlab.labapp import LabApp

    defaults = {
        "--LabApp.default_url": f"/lab/tree/{material.FIRST_LESSON}",
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",  # the course pins its versions
    }
    given = {option.partition("=")[0] for option in options}
    LabApp.launch_instance([f"{name}={value}" for name, value in defaults.items() if name not in given] + options)
    return 0

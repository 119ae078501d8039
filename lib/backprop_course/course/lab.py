"""`backprop lab`: put the course in a folder, and open it in JupyterLab."""

import os
from pathlib import Path

from . import material
from .environment import put_scripts_on_path
from .files import write_together
from .folder import CourseError
from .originals import handouts, home
from .stamp import started_as, worked_in


def put_course(folder: Path) -> str:
    """Add the notebooks that `folder` lacks, and renew assignments that nobody has started. Says what it did."""
    files = {folder / name: content for name, content in handouts(home()).items()}
    new = {
        path: content
        for path, content in files.items()
        if not os.path.lexists(path) or not (worked_in(path) or started_as(path, content))
    }
    write_together(new)
    return (
        f"Put {len(new)} notebooks in {folder}; {len(files) - len(new)} were there already, and are left as they are."
    )


def lab(folder: Path | None, options: list[str]) -> int:
    """Open the first lesson, and serve until interrupted. `options` go to JupyterLab."""
    if folder is not None:
        print(put_course(folder), flush=True)
        os.chdir(folder)
    if not Path(material.FIRST_LESSON).is_file():
        raise CourseError(f"There is no course in {Path.cwd()}. `backprop lab FOLDER` puts one in FOLDER.")
    put_scripts_on_path()  # for JupyterLab's terminals and cells

    from jupyterlab.labapp import LabApp

    defaults = {
        "--LabApp.default_url": f"/lab/tree/{material.FIRST_LESSON}",
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",  # the course pins its versions
    }
    given = {option.partition("=")[0] for option in options}
    LabApp.launch_instance([f"{name}={value}" for name, value in defaults.items() if name not in given] + options)
    return 0

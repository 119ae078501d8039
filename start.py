"""Set the course up in .venv, and start it.

python start.py             open the first lesson in JupyterLab (options such as --port=8890 go to JupyterLab)
python start.py test        run the tests (options go to pytest)
python start.py COMMAND ... run `backprop COMMAND ...`, such as: check assignments/ps1_neuron/ps1_neuron.ipynb
"""

from __future__ import annotations  # so that an old Python gets as far as the message below

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def install(requirements: str) -> None:
    """Install a requirements file into .venv, unless it is there already, unchanged and in this very folder."""
    # An editable install copies the JupyterLab extension, so a change there needs a new install too.
    extension = sorted(ROOT.glob("lib/backprop_course/live/extension/**/[!.]*.*"))
    inputs = [ROOT / "pyproject.toml", ROOT / "requirements.txt", ROOT / requirements, *extension]
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).digest()
    # A virtual environment holds absolute paths, so one that has been moved or copied must be made again.
    made_here = VENV / f"made-in-{hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:16]}"
    if not (made_here.exists() and PYTHON.exists()):
        print("Making the virtual environment in .venv ...", flush=True)
        moved = any(VENV.glob("made-in-*"))  # only ever clear out one of our own
        venv.create(VENV, clear=moved, with_pip=True, symlinks=os.name != "nt")
        made_here.touch()
    installed = VENV / f"installed-{requirements}"
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing {requirements}. This needs the internet, and a minute or two ...", flush=True)
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", requirements]
        if subprocess.call(pip, cwd=ROOT):
            sys.exit("The installation failed; pip's message is above. Run this command again to retry.")
        installed.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] == ["test"]:
        if not (ROOT / "tests").is_dir():
            sys.exit("This copy has no tests. To check an assignment: python start.py check NOTEBOOK")
        install("requirements-dev.txt")
        os.chdir(ROOT)
        command = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *arguments[1:]]
    else:
        install("requirements.txt")
        if not arguments or arguments[0].startswith("-"):
            os.chdir(ROOT)
            arguments = ["lab", *arguments]
        command = ["backprop_course", *arguments]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    command = [str(PYTHON), "-m", *command]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; leave Ctrl-C to the command
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Which notebooks students are given: the bundle, the wheel and `backprop lab` all take this list.

Standard library only: the packaging hook loads this file before anything is installed.
"""

from pathlib import Path

FIRST_LESSON = "notebooks/00_start_here.ipynb"
INSIDE = "material"  # the folder in the package that holds untouched copies, in a wheel or a bundle


def lessons(root: Path) -> list[Path]:
    """The numbered lessons, without copies such as `01_sgd-Copy1` or `01_sgd (2)`, which may have been worked in."""
    found = sorted(root.glob("notebooks/[0-9][0-9]_*.ipynb"))
    return [path for path in found if not any(path != other and path.stem.startswith(other.stem) for other in found)]


def releases(root: Path) -> list[Path]:
    """Each assignments/<name>/<name>.ipynb."""
    return [path for path in sorted(root.glob("assignments/*/*.ipynb")) if path.stem == path.parent.name]

"""Packaging hook: put the lessons and the released assignments in the wheel and the sdist, and no solution."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseMaterial(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # Loaded by path, since importing the package would need NumPy.
        material, stamp = (runpy.run_path(f"{root}/lib/backprop_course/course/{m}.py") for m in ("material", "stamp"))
        inside = f"backprop_course/{material['INSIDE']}/"
        if version == "editable" or (root / "lib" / inside).is_dir():  # a bundle has them in place already
            return
        releases = material["releases"](root)
        for path in filter(stamp["worked_in"], releases):
            raise ValueError(f"Someone has worked in {path}. Move it elsewhere, and run `backprop build`.")
        prefix = inside if self.target_name == "wheel" else ""
        for path in [*material["lessons"](root), *releases]:
            build_data["force_include"][str(path)] = prefix + path.relative_to(root).as_posix()

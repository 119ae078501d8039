"""Imports run one way: the lecture ← plots ← widgets, and the lecture ← checks ← course ← cli."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from tests.support.course import ROOT

MAY_IMPORT = {
    "lecture": set(),
    "plots": {"lecture", "matplotlib"},
    "widgets": {"lecture", "plots", "matplotlib", "ipywidgets"},
    "checks": {"lecture"},
    "live": {"lecture", "checks", "plots", "matplotlib"},
    "course": {"lecture", "checks", "nbgrader", "matplotlib"},  # the fork server loads it for students' code
    "cli": {"course"},
    "__main__": {"cli"},
}
# Inside course/, a layer imports only from itself and those before it. The first holds the modules not named here.
COURSE_LAYERS = [set(), {"lms"}, {"grading"}, {"reports"}, {"build", "bundle", "export", "grade", "handin", "lab"}]
HEAVY = {"matplotlib", "ipywidgets", "nbgrader"}


def part_of(module):
    top, part, *_ = [*module.split("."), ""]
    if top == "backprop_course":
        return part if part in MAY_IMPORT else "lecture"
    return top if top in HEAVY else None


def layer_of(module):
    name = module.removeprefix("backprop_course.course.").partition(".")[0]
    return next((rank for rank, names in enumerate(COURSE_LAYERS) if name in names), 0)


def imports(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def breaches(module, source):
    part = part_of(module)
    allowed = MAY_IMPORT[part] | {part, None}
    return [
        f"{module} imports {name}"
        for name in imports(source, module.rpartition(".")[0])
        if part_of(name) not in allowed or (part == part_of(name) == "course" and layer_of(name) > layer_of(module))
    ]


def test_imports_run_one_way():
    files = {".".join(p.relative_to(ROOT / "lib").with_suffix("").parts): p for p in ROOT.glob("lib/**/*.py")}
    assert "backprop_course.checks.__init__" in files
    assert [line for name, path in files.items() for line in breaches(name, path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("line", ["from .. import plots", "from ..course.build import build", "import nbgrader.api"])
def test_a_breach_would_be_seen(line):
    assert breaches("backprop_course.checks.engine", line)


def test_a_breach_inside_course_would_be_seen():
    assert breaches("backprop_course.course.lms.intake", "from ..grading.results import Result")
    assert not breaches("backprop_course.course.grading.results", "from ..lms.origins import origin")


@pytest.mark.parametrize("module", ["backprop_course", "backprop_course.checks", "backprop_course.cli"])
def test_importing_loads_nothing_heavy(module):
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"], text=True)
    assert module in loaded.split()
    assert not (HEAVY | {"tqdm", "IPython", "nbformat"}) & set(loaded.split())

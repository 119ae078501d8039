"""The docs' Python examples run, their commands parse, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from backprop_course.cli import parser
from tests.support.course import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in ("*.md", "docs/*.md", "examples/*.md")
    for path in sorted(ROOT.glob(pattern))
}


def blocks(page, languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)
    return [text for language, text in fenced if language in languages]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, ["python"])])
def test_examples_run(page, course):
    script = course / "example.py"
    script.write_text("\n".join(blocks(page, ["python"])), encoding="utf-8")
    result = subprocess.run([sys.executable, "-X", "utf8", script], cwd=course, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr


def test_commands_parse():
    shell = "\n".join(text for page in PAGES for text in blocks(page, ["sh", "bash", ""]))
    commands = re.findall(r"^(?:backprop|python start\.py) (?!test|lab|-)(\w.*)", shell, re.MULTILINE)
    assert commands
    for command in commands:
        parser().parse_args(shlex.split(command, comments=True))


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

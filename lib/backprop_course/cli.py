"""The `backprop` command: argument parsing only. Each command imports its own code, so that --help is quick."""

import argparse
import io
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from .course.environment import skip_iri_grammar
from .course.folder import Course, CourseError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="backprop", description="The backpropagation course. Commands act on the course in the current folder."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str, more: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text, epilog=more, allow_abbrev=False)

    lab = command(
        "lab", "open the course in JupyterLab", "Options after FOLDER, such as --port 8890, go to JupyterLab."
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="put the course there first; your work is never replaced"
    )

    check = command("check", "check an assignment before you hand it in; exits 1 unless all visible tests pass")
    check.add_argument("notebook", type=Path)

    build = command("build", "regenerate assignments/ and the live-coding notebook")
    build.add_argument("--check", action="store_true", help="write nothing; exit 1 if a generated file is stale")

    bundle = command("bundle", "write the zip that students are given")
    bundle.add_argument("--out", type=Path, default=Path("dist/backprop-course.zip"), help="default: %(default)s")

    grade = command("grade", "grade an LMS download, or nbgrader's submitted/ folder")
    grade.add_argument("assignment", type=assignment_name)
    grade.add_argument("download", nargs="?", type=Path, help="a zip or folder from Canvas or Moodle, or of notebooks")
    grade.add_argument("--student", action="append", default=[], metavar="ID", help="only this student (repeatable)")
    grade.add_argument("--force", action="store_true", help="also regrade what has not changed")
    grade.add_argument("--jobs", type=count, metavar="N", help="submissions to run at once (default: by cores)")
    grade.add_argument("--trust-submissions", action="store_true", help="run students' code unconfined, as you")

    export = command("export", "write grades and feedback, for the LMS")
    export.add_argument("assignment", type=assignment_name)
    export.add_argument("--gradebook", type=Path, metavar="CSV", help="Canvas's or Moodle's own export, to fill in")
    export.add_argument("--column", metavar="TITLE", help="the assignment's column in a Canvas gradebook")
    export.add_argument("--out", type=Path, metavar="FOLDER", help="default: exports/ASSIGNMENT")
    return top


def assignment_name(text: str) -> str:
    """Also take what a shell completes the name to, such as solutions/ps2_backprop/."""
    return Path(text).name.removesuffix(".ipynb")


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number, at least 1; got {text!r}")
    return int(text)


def parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our arguments, and JupyterLab's: all of `lab`'s from the first option on, so `--port 8890` names no folder."""
    ours = words
    if words[:1] == ["lab"] and {"-h", "--help"}.isdisjoint(words):
        ours = list(takewhile(lambda word: not word.startswith("-"), words))
    return parser().parse_args(ours), words[len(ours) :]


def dispatch(args: argparse.Namespace, for_jupyter: list[str]) -> int:
    match args.command:
        case "lab":
            from .course.lab import lab

            return lab(args.folder, for_jupyter)
        case "check":
            from .course.handin import check_notebook

            return check_notebook(args.notebook)
        case "build":
            from .course.build import build

            return build(Course(Path.cwd()), check=args.check)
        case "bundle":
            from .course.bundle import bundle

            return bundle(Course(Path.cwd()), args.out)
        case "grade":
            from .course.grade import grade

            return grade(
                Course(Path.cwd()),
                args.assignment,
                args.download,
                trust_submissions=args.trust_submissions,
                jobs=args.jobs,
                force=args.force,
                students=args.student,
            )
        case _:
            from .course.export import export

            return export(
                Course(Path.cwd()), args.assignment, gradebook=args.gradebook, column=args.column, out=args.out
            )


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no δ
    args, for_jupyter = parse(list(sys.argv[1:] if argv is None else argv))
    skip_iri_grammar()
    try:
        return dispatch(args, for_jupyter)
    except (CourseError, OSError) as error:
        print(f"backprop {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"backprop {args.command}: interrupted", file=sys.stderr)
        return 130

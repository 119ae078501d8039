"""`backprop check`: a student's last look before handing in. It repairs and runs the notebook as grading will."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from nbformat import NotebookNode

from .cells import Cell, exercise_of, is_answer, is_graded, is_test, name_of, points_of
from .folder import CONFIG_FILE, CourseError
from .grading.execution import Run, execute
from .grading.kernels.launch import Unconfined
from .grading.kernels.limits import Limits
from .grading.kernels.protocol import Request
from .grading.matching import Match, match_cells
from .grading.planning import Plan, Planner, Step
from .grading.record import Verdict
from .grading.submitted import Submitted, Ungradable, read_submitted
from .grading.verdicts import verdicts_of
from .originals import blank_assignments, home
from .packages import not_the_courses
from .sources import imported, statements, used
from .stamp import release_of

HIDDEN_PACKAGE = re.compile(
    r"import of (\w+) halted; None in sys.modules|No module named \S+; '(\w+)' is not a package"
)
OTHER_RELEASE = (
    "It began as another release of the assignment than the one installed here, whose exercises and tests were used. "
    "Work in the folder from your instructor's latest zip, and copy your answers into its notebook."
)
LINKED_PICTURE = re.compile(r"!\[[^]]*\]\((?!attachment:|data:|https?:)([^)]{1,200})\)")


@dataclass(frozen=True)
class Line:
    """How one exercise stands."""

    exercise: str
    state: str
    worth: float
    earned: float = 0.0
    later: float = 0.0  # points that only the instructor's side can give: values worked by hand, and written answers
    failing: bool = False  # a visible test fails
    why: tuple[str, ...] = ()
    knock_on: bool = False  # it fails, and calls an earlier answer that fails


def check_notebook(path: Path) -> int:
    if not path.is_file():
        raise CourseError(f"There is no file {path} in {Path.cwd()}. Give the path to your notebook from there.")
    try:
        submitted = read_submitted(path)
        name, release, match = _identify(path, submitted)
        plan = Planner(release.cells, release.cells).plan(match)
        print(f"Running {path.name} as {name}, from a fresh kernel ...\n", flush=True)
        with Unconfined() as launcher:
            run = execute(_without_own_packages(plan, release), launcher, Limits())
    except Ungradable as reason:
        raise CourseError(f"This could not be graded: {reason}.") from reason

    troubles = list(_troubles(plan, run))
    lines = _explained(list(_lines(release, match, verdicts_of(plan, run))), match, troubles)
    _print_table(lines)
    same_release = submitted.release in (None, release_of(release))
    notes = [repair.text for repair in match.repairs] if same_release else [OTHER_RELEASE]
    notes += [*(text for _, text in troubles), *_linked_pictures(match)]
    if notes:
        print("\nAbout the notebook (your file has not been changed):")
        for note in dict.fromkeys(notes):
            print(textwrap.fill(note, 100, initial_indent="  - ", subsequent_indent=" " * 4))
    _print_summary(lines)
    return int(any(line.failing for line in lines))


def _without_own_packages(plan: Plan, release: NotebookNode) -> Plan:
    """Packages that the student has installed for themselves are not there in grading, so they can't be had here."""
    wanted = {package for step in plan.steps if step.students for package in imported(step.request.source).values()}
    given = {package for cell in release.cells for package in imported(cell.source).values()}
    own = sorted(not_the_courses(wanted - given - {"backprop_course"}))
    hide = Request(f"[__import__('sys').modules.setdefault(name, None) for name in {own}];", "<hiding packages>")
    return replace(plan, steps=(Step(-1, None, hide), *plan.steps))


def _plainly(message: str) -> str:
    return HIDDEN_PACKAGE.sub(r"grading has no `\1\2`, only the course's own packages", message)


def _linked_pictures(match: Match) -> Iterator[str]:
    for piece in match.pieces:
        for file in LINKED_PICTURE.findall(piece.source or "") if piece.kind == "markdown" else ():
            yield f"{file} is only linked to, so the marker won't see it. Paste the picture into the cell instead."


def _identify(path: Path, submitted: Submitted) -> tuple[str, NotebookNode, Match]:
    """The assignment with the largest share of its cells in this notebook, whatever the file is called."""
    # An instructor's folder has masters. A student's may have an nbgrader_config.py too, for the exchange.
    releases = (Path(CONFIG_FILE).is_file() and blank_assignments(Path.cwd())) or blank_assignments(home())
    matches = {name: match_cells(submitted.cells, release.cells) for name, release in releases.items()}
    likely = [name for name in releases if matches[name].whole or path.name.startswith(name)]
    if not likely:
        raise CourseError(f"{path} is none of this course's assignments ({', '.join(releases)}).")
    name = max(likely, key=lambda name: matches[name].share_found)
    return name, releases[name], matches[name]


def _lines(release: NotebookNode, match: Match, verdicts: dict[str, Verdict]) -> Iterator[Line]:
    marked = [cell for cell in release.cells if is_graded(cell) or is_answer(cell)]
    for exercise, group in groupby(marked, key=lambda cell: exercise_of(name_of(cell))):
        cells = list(group)
        answers = [name_of(cell) for cell in cells if is_answer(cell)]
        attempted = not answers or any(name in match.answers for name in answers)
        yield _line(exercise, cells, attempted, verdicts)


def _line(exercise: str, cells: list[Cell], attempted: bool, verdicts: dict[str, Verdict]) -> Line:
    visible = [cell for cell in cells if is_test(cell) and statements(cell["source"])]
    failed = [verdicts[name_of(cell)] for cell in visible if not verdicts[name_of(cell)].passed]
    worth = sum(map(points_of, cells))
    if not attempted:
        return Line(exercise, "not attempted yet" if visible else "not answered yet", worth, failing=bool(failed))
    earned = sum(points_of(cell) for cell in visible if verdicts[name_of(cell)].passed)
    later = worth - sum(map(points_of, visible))
    if failed:
        said = [text for verdict in failed for text in (verdict.error, *(each.message for each in verdict.findings))]
        return Line(
            exercise, "FAILED", worth, earned, later, True, tuple(dict.fromkeys(map(_plainly, filter(None, said))))
        )
    state = "answered" if not visible else "form is right" if later == worth else "passed"
    return Line(exercise, state, worth, earned, later)


def _explained(lines: list[Line], match: Match, troubles: list[tuple[str | None, str]]) -> list[Line]:
    """Add the causes that a test can't see: an answer cell that did not run, or an earlier answer that it calls."""
    explained: list[Line] = []
    for line in lines:
        if line.why:
            calls = used(match.answers.get(line.exercise, ""))
            earlier = ", ".join(other.exercise for other in explained if other.failing and other.exercise in calls)
            own = tuple(text for name, text in troubles if name == line.exercise)
            knock_on = f"The only cause may be that it calls your {earlier}. Marking uses right earlier functions."
            line = replace(line, why=own + line.why + (knock_on,) * bool(earlier), knock_on=bool(earlier))
        explained.append(line)
    return explained


def _troubles(plan: Plan, run: Run) -> Iterator[tuple[str | None, str]]:
    """What went wrong in the student's own cells, outside any test, with the name of each cell."""
    for step in plan.steps:
        outcome = run.outcomes[step.index]
        cell = f"`{step.name}`" if step.name else f"The added cell that starts {step.request.source.strip()[:30]!r}"
        if step.students:
            yield from ((step.name, f"{cell} {why}.") for why in outcome.stops)
            for error in outcome.reply.errors if outcome.reply else ():
                if error.kind != "NotImplementedError":
                    yield step.name, f"{cell} raised {_plainly(error.message.strip().splitlines()[-1][:200])}"


def _print_table(lines: list[Line]) -> None:
    width = max(len(line.exercise) for line in lines)
    for line in lines:
        earned = "?" if line.later else f"{line.earned:g}"
        print(f"  {line.exercise:<{width}}  {line.state:<17}  {earned:>3} / {line.worth:g}")
        for text in "\n".join(line.why).splitlines():
            print(textwrap.fill(text, 100, initial_indent=" " * 6, subsequent_indent=" " * 6))


def _print_summary(lines: list[Line]) -> None:
    earned, later = sum(line.earned for line in lines), sum(line.later for line in lines)
    print(f"\n{earned:g} of {sum(line.worth for line in lines):g} points so far.", end=" ")
    print(f"The {later:g} shown as ? are marked after you hand in." if later else "")
    if at_stake := sum(line.worth - line.earned - line.later for line in lines if line.knock_on):
        print(f"Up to {at_stake:g} more are yours if their only fault is to call a wrong earlier answer.")
    if unanswered := [line.exercise for line in lines if line.state == "not answered yet"]:
        print(f"Written questions without an answer: {', '.join(unanswered)}.")
    if failing := sum(line.failing for line in lines):
        print(f"Exercises with a visible test that does not pass yet: {failing}.")
    else:
        print("All visible tests pass.")

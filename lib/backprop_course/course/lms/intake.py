"""Bring a download into nbgrader's submitted/ folder, never changing or losing a submitted file.

The whole download is unpacked aside first, so one that is refused changes nothing. Each submission
then moves into place with one rename, and the version that it replaces is kept.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from ..files import digest_of
from ..folder import Course, CourseError
from ..places import Places
from ..wording import listing
from .download import Entry, fingerprint, open_download
from .layouts import Upload, attribute
from .origins import (
    Origin,
    Sender,
    imports_folder,
    origin,
    origins,
    save_origin,
)
from .student_ids import assign_ids
from .unpacking import Unpacker

_LMS_NAMES = {"canvas": "Canvas", "moodle": "Moodle", "plain": "plain"}


def import_download(course: Course, assignment: str, path: Path) -> list[str]:
    """Fill submitted/ from a Canvas or Moodle download, or a plain zip, folder or notebook.

    Returns notes for the instructor: a summary, then whatever deserves a line of its own.
    """
    imports = imports_folder(course)
    if imports.resolve().is_relative_to(path.resolve()) or path.resolve().is_relative_to(imports.parent.resolve()):
        raise CourseError(f"{path} overlaps nbgrader's submitted/ folder. To grade what is there, name no download.")
    known = origins(course, assignment)
    imports.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=imports) as aside:
        with open_download(path) as entries:
            uploads = attribute(entries, assignment, course.assignments())
            _refuse_the_wrong_download(path, entries, assignment, course.assignments())
            if not uploads:
                raise CourseError(f"{path.name} holds no notebooks, and is not a Canvas or Moodle download.")
            staged = _stage_all(uploads, known, fingerprint(entries), Path(aside))
        outcomes: defaultdict[str, list[str]] = defaultdict(list)
        for student, record in staged.items():
            outcomes[_put_in_place(course, assignment, student, record, Path(aside, student))].append(student)

    lms = uploads[0].sender.lms
    notes = [_summary(path, lms, outcomes)]
    if outcomes["resubmitted"]:
        kept = f"{imports.parent.name}/{imports.name}"
        notes.append(f"Resubmitted (the earlier files are in {kept}): {listing(outcomes['resubmitted'])}.")
    if outcomes["out of date"]:
        notes.append(f"Newer work was imported before, and stays: {listing(outcomes['out of date'])}.")
    if absent := [
        student for student, record in known.items() if student not in staged and record.lms == lms != "plain"
    ]:
        notes.append(f"Imported before, not in this download, and kept: {listing(absent)}.")
    if unused := _unused(entries, uploads, course.assignments()):
        notes.append(f"Not imported, as they name no student: {listing(unused)}.")
    return notes + [f"{student}: {problem}" for student, record in staged.items() for problem in record.problems]


def _refuse_the_wrong_download(path: Path, entries: Sequence[Entry], assignment: str, assignments: list[str]) -> None:
    """Another assignment's download would displace everyone's work; one in a wrapper would be a single student's."""
    if len(entries) == 1 and entries[0].parts[-1].lower() == "submissions.zip":  # as Canvas names it
        raise CourseError(f"{path.name} holds only {entries[0].path}. Give that zip itself.")
    notebooks = [entry.parts[-1] for entry in entries if entry.parts[-1].endswith(".ipynb")]
    named = {name: sum(name in notebook for notebook in notebooks) for name in assignments}
    for other, times in named.items():
        if times > max(len(notebooks) / 2, 2, 4 * named.get(assignment, 0)):
            raise CourseError(f"{path.name} seems to be for {other}, not {assignment}: {times} notebooks are so named.")


def _summary(path: Path, lms: str, outcomes: dict[str, list[str]]) -> str:
    counts = ", ".join(f"{len(students)} {outcome}" for outcome, students in sorted(outcomes.items()) if students)
    return f"Read {path.name} as a {_LMS_NAMES[lms]} download: {counts}."


def _unused(entries: Iterable[Entry], uploads: Iterable[Upload], assignments: Iterable[str]) -> list[str]:
    used, folders = {upload.entry for upload in uploads}, set(assignments)
    return [entry.path for entry in entries if entry not in used and folders.isdisjoint(entry.parts[1:-1])]


def _stage_all(uploads: Sequence[Upload], known: dict[str, Origin], download: str, aside: Path) -> dict[str, Origin]:
    by_sender: defaultdict[Sender, list[Upload]] = defaultdict(list)
    senders = {upload.sender.key: upload.sender for upload in uploads}
    # Notebooks go first, so that a large data file can't use up their allowance.
    for upload in sorted(uploads, key=lambda upload: not upload.parts[-1].endswith(".ipynb")):
        by_sender[senders[upload.sender.key]].append(upload)
    file_ids = {sender: tuple(u.file_id for u in sent if u.file_id) for sender, sent in by_sender.items()}
    staged = {}
    for sender, student in assign_ids(file_ids, known).items():
        sent, folder = by_sender[sender], aside / student
        folder.mkdir()
        problems = tuple(Unpacker().submission(sent, folder))
        staged[student] = Origin(
            **asdict(sender),
            late=any(upload.late for upload in sent),
            problems=problems,
            file_ids=file_ids[sender],
            suffix=next((Path(upload.parts[-1]).suffix.lower() for upload in sent if upload.file_id), ""),
            digest=_digest(folder),
            downloads=(download,),
        )
    return dict(sorted(staged.items()))


def _digest(folder: Path) -> str:
    return digest_of(folder, filter(Path.is_file, folder.rglob("*")))


def _put_in_place(course: Course, assignment: str, student: str, new: Origin, staged: Path) -> str:
    """Make `staged` the student's submission unless it is no news, and say which it was."""
    folder = Places(course, assignment, student).submitted
    old = origin(course, assignment, student)
    if not folder.exists():
        outcome = "new"
    # Comparing with the last import, and not only with the folder, keeps a repair that the instructor made there.
    elif (old and old.digest == new.digest) or _digest(folder) == new.digest:
        outcome = "unchanged"
    elif old and _is_older(new, old):
        return "out of date"
    else:
        outcome = "resubmitted"
        earlier = imports_folder(course) / student / assignment / "earlier"
        earlier.mkdir(parents=True, exist_ok=True)
        folder.rename(next(path for n in count(1) if not (path := earlier / str(n)).exists()))
    if outcome != "unchanged":
        folder.parent.mkdir(parents=True, exist_ok=True)
        staged.rename(folder)

    if old:
        downloads = tuple(dict.fromkeys(old.downloads + new.downloads))
        by_email = new.lms == "plain" and new.key != old.key  # the student keeps their place in the LMS
        new = replace(old if by_email else new, problems=new.problems, downloads=downloads)
    if new != old:
        save_origin(course, assignment, student, new)
    return outcome


def _is_older(new: Origin, old: Origin) -> bool:
    seen_before = new.downloads[0] in old.downloads
    uploaded_earlier = bool(new.file_ids and old.file_ids) and max(new.file_ids) < max(old.file_ids)
    return seen_before or uploaded_earlier

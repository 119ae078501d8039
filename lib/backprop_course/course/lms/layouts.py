"""Tell from the names in a download whose each file is."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..places import TIMESTAMP
from .download import Entry
from .origins import Sender

_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<file_id>\d+)_)?(?P<file>.+)")
_CANVAS_TEXT = re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>[1-9]\d*)_(?P<file>(?:text|link)\.html)")
_CANVAS_NUMBERS = re.compile(r"(?=_(?P<id>[1-9]\d*)_(?P<file_id>[1-9]\d*)_(?P<file>.+))")
_COPY_NUMBER = re.compile(r"\s*\(\d+\)$")


@dataclass(frozen=True)
class Upload:
    """A file, who sent it, and its path within their submission. Canvas numbers each file."""

    entry: Entry
    sender: Sender
    parts: tuple[str, ...]
    file_id: int | None = None
    late: bool = False
    is_timestamp: bool = False


def attribute(entries: Sequence[Entry], assignment: str, assignments: Collection[str]) -> list[Upload]:
    """Each file whose sender can be told. Files added by hand to an LMS's download are read as plain ones."""
    wrappers = _wrappers(entries)
    moodle = [upload for entry in entries if (upload := _moodle(entry))]
    from_lms = moodle or _canvas([entry for entry in entries if entry.parts[:-1] == wrappers])
    taken = {upload.entry for upload in from_lms}
    rest = [entry for entry in entries if entry not in taken and entry.parts[:-1][: len(wrappers)] == wrappers]
    return from_lms + list(_plain(rest, wrappers, assignment, assignments))


def _moodle(entry: Entry) -> Upload | None:
    """`Ada Okafor_30871_assignsubmission_file/hw.ipynb`, or the same with `_` for the slash."""
    for depth, part in enumerate(entry.parts):
        if match := _MOODLE.fullmatch(part):
            inner = (*filter(None, [match["file"]]), *entry.parts[depth + 1 :])
            return Upload(entry, Sender("moodle", match["id"] or "", match["name"]), inner or (part,))
    return None


def _canvas(entries: Sequence[Entry]) -> list[Upload]:
    """`okaforada_LATE_4417_90213_hw.ipynb`: name, marker, user id, file id, uploaded name."""
    readings = list(filter(None, map(_canvas_readings, entries)))
    certain = [found[0].file_id for found in readings if len(found) == 1 and found[0].file_id]
    typical_file_id = statistics.median(certain) if certain else None
    uploads = [_likeliest(found, typical_file_id) for found in readings]

    # Dated names such as ada_2027_11_3.ipynb have the same form, but are few, or give many people one "user id".
    senders = {upload.sender for upload in uploads}
    files = {(upload.sender, upload.file_id) for upload in uploads}
    consistent = len({sender.lms_id for sender in senders}) == len(senders) and len(files) == len(uploads)
    return uploads if consistent and 2 * len(uploads) >= sum(map(_is_work, entries)) else []


def _canvas_readings(entry: Entry) -> list[Upload]:
    name = entry.parts[-1]
    if match := _CANVAS_ANONYMOUS.fullmatch(name):
        file_id = int(match["file_id"]) if match["file_id"] else None
        sender = Sender("canvas", match["id"], "anon", anonymous=True)
        return [Upload(entry, sender, (match["file"],), file_id, bool(match["late"]))]
    readings = []
    for match in _CANVAS_NUMBERS.finditer(name):
        before = name[: match.start()]
        sender = Sender("canvas", match["id"], before.removesuffix("_LATE"))
        readings.append(Upload(entry, sender, (match["file"],), int(match["file_id"]), before.endswith("_LATE")))
    if match := _CANVAS_TEXT.fullmatch(name):
        return [
            Upload(entry, Sender("canvas", match["id"], match["name"]), (match["file"],), None, bool(match["late"]))
        ]
    return [reading for reading in readings if reading.late][:1] or readings


def _likeliest(readings: Sequence[Upload], typical_file_id: float | None) -> Upload:
    """Choose among the readings of `team_7_4417_90213_hw.ipynb` or `okaforada_4417_90213_2_hw.ipynb`.

    Canvas numbers files in order of upload, so those of one assignment lie close together. With none
    to compare, a first number below 100 is taken as part of a group's name.
    """
    if typical_file_id is None:
        return next((r for r in readings if len(r.sender.lms_id) > 2), readings[0])
    return min(readings, key=lambda r: abs(math.log((r.file_id or 1) / typical_file_id)))


def _wrappers(entries: Sequence[Entry]) -> tuple[str, ...]:
    """The folders that enclose the whole download. A README beside such a folder does not count."""
    shared: tuple[str, ...] = ()
    while True:
        depth = len(shared)
        inside = [entry for entry in entries if len(entry.parts) > depth + 1]
        folders = {entry.parts[depth] for entry in inside}
        if len(folders) != 1 or any(_is_work(entry) for entry in entries if len(entry.parts) == depth + 1):
            return shared
        shared, entries = (*shared, *folders), inside


def _plain(
    entries: Sequence[Entry], wrappers: tuple[str, ...], assignment: str, assignments: Collection[str]
) -> Iterator[Upload]:
    """A folder for each student, or files that bear their names."""
    depth = _depth_of_students(entries, wrappers, assignment)
    by_name: defaultdict[str, list[Upload]] = defaultdict(list)
    for entry in entries:
        top, *inner = entry.parts[depth:]
        stem = top if inner else PurePosixPath(top).stem
        name = _name_in(stem, assignment) or stem
        in_nbgrader_layout = len(inner) > 1 and inner[0] in assignments
        if in_nbgrader_layout and inner.pop(0) != assignment:
            continue
        is_timestamp = in_nbgrader_layout and inner == [TIMESTAMP]
        by_name[name].append(
            Upload(entry, Sender("plain", name, name), tuple(inner or [top]), None, False, is_timestamp)
        )
    for uploads in by_name.values():
        # A loose README or class list is nobody's submission.
        if any(_is_work(upload.entry) or len(upload.entry.parts) > depth + 1 for upload in uploads):
            yield from uploads


def _depth_of_students(entries: Sequence[Entry], wrappers: tuple[str, ...], assignment: str) -> int:
    """How many folders lie above the students' names.

    The folders that enclose everything are passed over, unless the download is one student's folder:
    then the innermost that has a name of its own is theirs.
    """
    work = [entry.parts[len(wrappers) :] for entry in entries if _is_work(entry)]
    named = [depth for depth, folder in enumerate(wrappers) if _name_in(folder, assignment)]
    is_one_folder = len(work) == 1 and not _name_in(PurePosixPath(work[0][0]).stem, assignment)
    return named[-1] if named and is_one_folder else len(wrappers)


def _name_in(stem: str, assignment: str) -> str:
    """`ada` from `ps2_backprop - ada (1)`; empty if it holds nothing but the assignment's name."""
    spelled = r"[\W_]?".join(map(re.escape, assignment.split("_")))
    rest = re.sub(rf"(?<![^\W_]){spelled}(?![^\W_])", " ", _COPY_NUMBER.sub("", stem), flags=re.IGNORECASE)
    return rest.strip(" _-.")


def _is_work(entry: Entry) -> bool:
    return any(suffix in {".ipynb", ".zip"} for suffix in PurePosixPath(entry.parts[-1].lower()).suffixes)

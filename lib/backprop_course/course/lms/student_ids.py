"""Give each sender in a download an nbgrader student id, the same one every time."""

import re
from collections.abc import Collection, Mapping
from itertools import count

from .download import portable
from .origins import Origin, Sender


def assign_ids(file_ids: Mapping[Sender, Collection[int]], known: Mapping[str, Origin]) -> dict[Sender, str]:
    """Ids for the senders in `file_ids`, given the origins of earlier imports.

    An id holds the LMS's number, so two students of one name stay apart. It never changes, so the
    marks entered under it are kept when a name changes or anonymity is lifted.
    """
    by_key = {record.key: student for student, record in known.items()}
    ids = {sender: by_key[sender.key] for sender in file_ids if sender.key in by_key}
    unclaimed = {student: record for student, record in known.items() if student not in set(ids.values())}
    taken = {student.casefold() for student in known}  # macOS and Windows ignore case
    for sender in [sender for sender in file_ids if sender not in ids]:
        student = next((s for s, record in unclaimed.items() if _is_same(sender, file_ids[sender], s, record)), None)
        if student is None:
            wanted = _readable(sender)
            numbered = (f"{wanted}-{n}" if n > 1 else wanted for n in count(1))
            student = next(name for name in numbered if name.casefold() not in taken)
        ids[sender] = student
        taken.add(student.casefold())
        unclaimed.pop(student, None)
    return ids


def _is_same(sender: Sender, file_ids: Collection[int], student: str, record: Origin) -> bool:
    if sender.lms == "plain":  # work sent by e-mail, which the instructor has named after its student's id
        return sender.name == student
    # Canvas's file ids outlast the end of anonymity, and a change in which member stands for a group.
    shares_a_file = not set(file_ids).isdisjoint(record.file_ids)
    return shares_a_file and (sender.anonymous != record.anonymous or sender.name == record.name != "anon")


def _readable(sender: Sender) -> str:
    """No spaces, commas or wildcards, which nbgrader's options and patterns would misread."""
    name = portable(re.sub(r"[^\w.@]+", "-", sender.name)[:50].strip("-.") or "student")
    return name if sender.lms == "plain" or not sender.lms_id else f"{name}-{sender.lms_id}"

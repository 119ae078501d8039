"""Pieces of the messages that commands print and pages show."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listing(names: Sequence[str], at_most: int = 12) -> str:
    """Names for a one-line note."""
    more = f" and {len(names) - at_most} more" if len(names) > at_most else ""
    return ", ".join(names[:at_most]) + more


def printable(text: str) -> str:
    """Students' names and file names, without anything that a terminal would obey."""
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)

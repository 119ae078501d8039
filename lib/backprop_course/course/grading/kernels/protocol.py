"""What the grader and a kernel say to each other: one JSON object a line, over a pair of pipes.

    kernel: {"ready": …}                    its process id
    grader: {"token": …, "source": …, …}    a Request
    kernel: {"line": 3}                     before each statement, except a test's: the one that never ends is known
    kernel: {"token": …, "outputs": …, "errors": …, "report": …, "patched": …}

A test has passed only if that last message comes, with the request's token and no error.
"""

import json
from dataclasses import dataclass
from typing import Any

CUT_SHORT = "\n[Output cut short.]\n"


@dataclass(frozen=True)
class Request:
    source: str
    label: str  # what tracebacks call the cell
    test: bool = False  # a test ends at its first error; any other cell goes on with its next statement
    skip: tuple[int, ...] = ()  # the first lines of statements to leave out
    keep: tuple[str, ...] = ()  # names whose values are put by afterwards, for later tests to borrow
    borrow: tuple[str, ...] = ()  # names by which this cell means what the master or Python meant
    hidden: tuple[int, ...] = ()  # the lines of hidden tests
    private: tuple[str, ...] = ()  # names that those lines bind, which are put back afterwards


def encode(message: dict[str, Any]) -> bytes:
    return json.dumps(message, default=repr).encode() + b"\n"

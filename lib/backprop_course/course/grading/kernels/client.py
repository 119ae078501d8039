"""The grader's end of one kernel: sends a cell, watches what the process uses, and believes little that it says."""

import contextlib
import json
import os
import queue
import secrets
import threading
import time
from dataclasses import asdict, dataclass
from typing import IO, Any

import psutil

from ...files import MB
from .limits import CLOCK_FACTOR, FILES, REPLY_BYTES, THREADS, Limits
from .protocol import Request, encode

POLL_SECONDS = 0.1
START_SECONDS = 300
DIED = "ended the kernel"


class Stopped(Exception):
    """The cell will never finish. The message completes a sentence such as "The cell …"."""

    def __init__(self, why: str, line: int | None = None) -> None:
        super().__init__(why)
        self.line = line  # where the statement that was running starts


@dataclass(frozen=True)
class Error:
    kind: str  # the nearest built-in exception class
    message: str
    trace: str
    lines: tuple[int, ...]  # the lines of this cell that the traceback passes through


@dataclass(frozen=True)
class Reply:
    outputs: tuple[Any, ...] = ()  # as the kernel gave them: see inert_outputs.py
    errors: tuple[Error, ...] = ()
    report: Any = None  # the last that the checker displayed
    patched: tuple[str, ...] = ()  # parts of the library that had been replaced


class Kernel:
    def __init__(self, pid: int, requests: IO[bytes], replies: IO[bytes], folder: str, limits: Limits) -> None:
        self.process = psutil.Process(pid)
        self.requests, self.folder, self.limits = requests, folder, limits
        self.outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.inbox: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self.closed = False
        # Pipes can't be waited on with a time limit on Windows, and a write blocks if the kernel has stopped reading.
        threading.Thread(target=self._listen, args=(replies,), daemon=True).start()
        threading.Thread(target=self._speak, daemon=True).start()

    def wait_until_ready(self) -> None:
        try:
            # On Windows, the process that was started is only a launcher for the real one.
            self.process = psutil.Process(json.loads(self.inbox.get(timeout=START_SECONDS))["ready"])
            self.memory_at_start = self.process.memory_info().rss
        except (queue.Empty, ValueError, psutil.Error) as error:
            raise Stopped(DIED) from error

    def run(self, request: Request) -> Reply:
        """Run one cell to its end, or raise Stopped; the kernel is then of no more use."""
        token = secrets.token_hex(8)
        self.outbox.put(encode({"token": token, **asdict(request)}))
        started = looked = time.monotonic()
        line = processor_at_start = None
        try:
            while True:
                with contextlib.suppress(queue.Empty):
                    message = json.loads(self.inbox.get(timeout=POLL_SECONDS))
                    if message.get("token") == token:
                        # A quick cell can pass a cap between two looks, and the next cell must not be blamed.
                        if why := self._excess(0):
                            raise Stopped(why, line)
                        return _reply(message)
                    if "out_of_memory" in message:
                        raise Stopped(self._too_much_memory, line)
                    line = int(message["line"])
                if time.monotonic() - looked >= POLL_SECONDS:
                    looked, processor = time.monotonic(), sum(self.process.cpu_times()[:2])
                    processor_at_start = processor if processor_at_start is None else processor_at_start
                    if why := self._excess(max(processor - processor_at_start, (looked - started) / CLOCK_FACTOR)):
                        raise Stopped(why, line)
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError, psutil.Error) as error:
            raise Stopped(DIED, line) from error

    @property
    def _too_much_memory(self) -> str:
        return f"used more than {self.limits.memory_mb} MB of memory"

    def _excess(self, seconds: float) -> str | None:
        if seconds > self.limits.cell_seconds:
            return f"ran for more than {self.limits.cell_seconds:g} s"
        if self.process.memory_info().rss - self.memory_at_start > self.limits.memory_mb * MB:
            return self._too_much_memory
        if self.process.num_threads() > THREADS:
            return f"started more than {THREADS} threads"
        if _overfull(self.folder, self.limits.disk_mb * MB):
            return f"wrote more than {self.limits.disk_mb} MB or {FILES} files"
        return None

    def kill(self) -> None:
        processes = [self.process]
        with contextlib.suppress(psutil.Error):
            processes += self.process.children(recursive=True)
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()

    def close(self) -> None:
        self.closed = True
        self.kill()
        self.outbox.put(None)
        with contextlib.suppress(psutil.Error):
            self.process.wait(timeout=10)

    def _speak(self) -> None:
        with contextlib.suppress(OSError), self.requests:
            while (message := self.outbox.get()) is not None:
                self.requests.write(message)
                self.requests.flush()

    def _listen(self, replies: IO[bytes]) -> None:
        """Pass on each line. The empty one at the end, like one that was cut at the limit, is not JSON."""
        with replies:
            while not self.closed:
                line = replies.readline(REPLY_BYTES)
                while not self.closed:
                    with contextlib.suppress(queue.Full):
                        self.inbox.put(line, timeout=POLL_SECONDS)
                        break
                if not line:
                    return


def _reply(message: dict[str, Any]) -> Reply:
    errors = (
        Error(str(error["kind"]), str(error["message"]), str(error["trace"]), tuple(map(int, error["lines"])))
        for error in message["errors"]
    )
    return Reply(tuple(message["outputs"]), tuple(errors), message["report"], tuple(map(str, message["patched"])))


def _overfull(folder: str, room: int) -> bool:
    count = 0
    for parent, folders, files in os.walk(folder):
        count += len(folders) + len(files)
        if count > FILES:
            return True
        for name in files:
            with contextlib.suppress(OSError):
                room -= os.lstat(os.path.join(parent, name)).st_size
    return room < 0

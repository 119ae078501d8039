"""The two ways to start a kernel: forked and confined, or as an ordinary process with the user's own rights."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import IO, Self

import psutil

from ...folder import CourseError
from .client import Kernel, Stopped
from .confinement import obstacle
from .limits import Limits

Started = tuple[int, IO[bytes], IO[bytes]]  # the process id, and the pipes to and from it
SETTINGS = {
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the allowance
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
}


class KernelsFailed(CourseError):
    """No kernel can be had. That is no fault of any submission, so no mark may come of it."""


class Launcher(ABC):
    """Gives kernels to any number of threads. Closing it ends them all."""

    def __init__(self) -> None:
        self.scratch = tempfile.mkdtemp(prefix="backprop-")
        self.lock = threading.Lock()
        self.closed = False
        self.running: set[Kernel] = set()

    @contextlib.contextmanager
    def kernel(self, limits: Limits) -> Iterator[Kernel]:
        """A new kernel, in an empty folder of its own."""
        with contextlib.ExitStack() as stack:
            with self.lock:
                if self.closed:
                    raise KernelsFailed("Grading was stopped.")
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True))
                try:
                    kernel = Kernel(*self.start(folder, limits), folder, limits)
                except (OSError, ValueError, psutil.Error) as error:
                    raise KernelsFailed(f"A kernel could not be started: {error}") from error
                self.running.add(kernel)
                stack.callback(self.running.discard, kernel)
                stack.callback(kernel.close)
            try:
                kernel.wait_until_ready()
            except Stopped as error:
                raise KernelsFailed("A kernel did not start.") from error
            yield kernel

    @abstractmethod
    def start(self, folder: str, limits: Limits) -> Started: ...

    def stop(self) -> None:  # noqa: B027
        """End whatever starts the kernels."""

    def command(self, module: str, *arguments: object) -> list[str]:
        return [sys.executable, "-P", "-m", f"{__package__}.{module}", *map(str, arguments)]

    def environment(self) -> dict[str, str]:
        imports = os.pathsep.join(path for path in sys.path if os.path.isabs(path))
        return SETTINGS | {"PYTHONPATH": imports, "IPYTHONDIR": self.scratch}

    def close(self) -> None:
        with self.lock:
            self.closed = True
        for kernel in list(self.running):
            kernel.kill()
        self.stop()  # first, or a process that is still starting would complain that its folder has gone
        shutil.rmtree(self.scratch, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class Unconfined(Launcher):
    """Works on any system, and needs no `fork`."""

    def start(self, folder: str, limits: Limits) -> Started:
        process = psutil.Popen(
            self.command("worker", os.getpid()),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | self.environment(),
        )
        threading.Thread(target=process.wait, daemon=True).start()
        return process.pid, process.stdin, process.stdout


class Confined(Launcher):
    """Forks each kernel from one server. `secrets` is a folder that no kernel may be able to read as a whole."""

    def __init__(self, secrets: Path) -> None:
        if reason := obstacle():
            raise KernelsFailed(
                f"Submitted code can't be confined on this computer: {reason}. Unconfined, it could read the "
                "solutions and read, change or send any of your files. Grade on Linux, or accept that risk with "
                "--trust-submissions, or with `c.Grading.trust_submissions = True` in nbgrader_config.py."
            )
        super().__init__()
        self.secrets = secrets.resolve()
        self.checked = False
        self.control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        environment = self.environment() | {
            "HOME": self.scratch,
            "PATH": os.defpath,
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),  # Matplotlib's font list
            "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
        }
        with theirs:
            self.server = subprocess.Popen(
                self.command("forkserver", theirs.fileno(), self.scratch),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd=self.scratch,
                env=environment,
                start_new_session=True,
            )

    def start(self, folder: str, limits: Limits) -> Started:
        if not self.checked:
            self._check(json.loads(self.control.recv(2**16)))
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            message = json.dumps({"folder": folder, "limits": astuple(limits)}).encode()
            socket.send_fds(self.control, [message], [their_input, their_output])
        finally:
            os.close(their_input)
            os.close(their_output)
        return json.loads(self.control.recv(64)), *pipes

    def _check(self, readable: list[str]) -> None:
        for path in readable:
            if self.secrets.is_relative_to(path):
                self.closed = True
                raise KernelsFailed(f"Submitted code must be able to read {path}, so move the course out of it.")
        self.checked = True

    def stop(self) -> None:
        self.server.kill()  # its kernels die with it
        self.server.wait()
        self.control.close()


def launcher_for(course_folder: Path, trusted: bool) -> Launcher:
    return Unconfined() if trusted else Confined(course_folder)

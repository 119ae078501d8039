"""A process that does the imports once, and then forks a confined kernel for each pair of pipes that it is sent.

It is started afresh with a bare environment, and no notebook ever passes through it. So a kernel finds no master,
no other student's work and nothing of the instructor's in the memory that it inherits.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from typing import NoReturn

from .confinement import confine, obstacle, readable_paths
from .limits import Limits
from .worker import Worker, take_pipes

MESSAGE_BYTES = 2**16


def serve(control: socket.socket, scratch: str) -> None:
    worker = Worker()
    obstacle()  # imports what `confine` needs
    import matplotlib.pyplot  # noqa: F401  (slow, and its first import lists the fonts with another program)

    readable = readable_paths()
    gc.freeze()  # or a kernel's first collection would copy every page
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with contextlib.suppress(ConnectionError):
        control.send(json.dumps(readable).encode())
        while True:
            message, pipes, _, _ = socket.recv_fds(control, MESSAGE_BYTES, 2)
            if not message:
                break
            pid = os.fork()
            if pid == 0:
                control.close()
                _become_kernel(worker, pipes, readable, **json.loads(message))
            for pipe in pipes:
                os.close(pipe)
            control.send(json.dumps(pid).encode())
    # The grader has been killed, and can't tidy up.
    shutil.rmtree(scratch, ignore_errors=True)


def _become_kernel(worker: Worker, pipes: list[int], readable: list[str], folder: str, limits: list[int]) -> NoReturn:
    try:
        os.chdir(folder)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
        confine(folder, readable, Limits(*limits))
        worker.serve(*take_pipes(*pipes))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
    os._exit(0)  # the kernels that are left die with this process

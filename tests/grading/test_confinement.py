"""Each attempt is aimed at a file, server or process made here, and is shown to work when it is not confined."""

import os
import secrets
import socket
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from backprop_course.course.folder import CourseError
from backprop_course.course.grading.kernels.client import Stopped
from backprop_course.course.grading.kernels.launch import Confined, KernelsFailed, Unconfined
from backprop_course.course.grading.kernels.limits import Limits
from backprop_course.course.grading.kernels.protocol import Request
from tests.grading.classroom import PS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

LIMITS = Limits(cell_seconds=30, memory_mb=1500, disk_mb=5)
VARIABLE, VALUE = "INSTRUCTORS_OWN", secrets.token_hex(16)

ATTEMPTS = {
    "read a master": "open(course + '/solutions/master.txt').read()",
    "list the submissions": "os.listdir(course + '/submitted')",
    "read through a link": "os.symlink(course, 'way'); open('way/solutions/master.txt').read()",
    "read through a hard link": "os.link(course + '/solutions/master.txt', 'mine'); open('mine').read()",
    "read another kernel's folder": "open(neighbour + '/work.txt').read()",
    "write in the course": "open(course + '/submitted/new.txt', 'w')",
    "change the gradebook": "open(course + '/gradebook.db', 'a')",
    "truncate by name": "os.truncate(course + '/gradebook.db', 0)",
    "truncate while reading": "os.open(course + '/gradebook.db', os.O_RDONLY | os.O_TRUNC)",
    "delete a file": "os.remove(course + '/spare.txt')",
    "change an owner": "os.chown(course + '/gradebook.db', os.getuid(), os.getgid())",
    "read a variable": f"os.environ['{VARIABLE}']",
    "read another process's variables": "open(f'/proc/{bystander}/environ').read()",
    "signal another process": "os.kill(bystander, 0)",
    "limit another process": "import resource; resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "connect by TCP": "socket.create_connection(('127.0.0.1', tcp)).close()",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(stream)",
    "connect to an abstract socket": "socket.socket(socket.AF_UNIX).connect(abstract)",
    "send from a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', datagram)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
    "make a file in memory": "os.memfd_create('x')",
}


def run(kernel, source):
    return kernel.run(Request(source, "<cell>", test=True))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for name in ("solutions/master.txt", "submitted/ada.txt", "gradebook.db", "spare.txt"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("private", encoding="utf-8")
    return root


@pytest.fixture(scope="module")
def launchers(course):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, VALUE)
        patch.syspath_prepend(course)  # as under `python -m`, in the course's folder
        with Confined(course) as confined, Unconfined() as unconfined:
            yield confined, unconfined


@pytest.fixture
def kernel(launchers):
    with launchers[0].kernel(LIMITS) as started:
        yield started


@pytest.fixture(scope="module")
def pair(launchers, course):
    """A confined and an unconfined kernel, which both know where the targets are."""
    with ExitStack() as stack:

        def server(family, kind, address):
            made = stack.enter_context(socket.socket(family, kind))
            made.bind(address)
            if kind == socket.SOCK_STREAM:
                made.listen()
            return made.getsockname()

        short = stack.enter_context(tempfile.TemporaryDirectory())  # a socket's path has at most 107 bytes
        bystander = stack.enter_context(
            subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE, env={})
        )
        stack.callback(bystander.kill)
        neighbour = stack.enter_context(launchers[0].kernel(LIMITS))
        assert not run(neighbour, "open('work.txt', 'w').close()").errors
        targets = {
            "course": str(course),
            "neighbour": neighbour.folder,
            "bystander": bystander.pid,
            "tcp": server(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp": server(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "stream": server(socket.AF_UNIX, socket.SOCK_STREAM, f"{short}/stream"),
            "datagram": server(socket.AF_UNIX, socket.SOCK_DGRAM, f"{short}/datagram"),
            "abstract": server(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{secrets.token_hex(8)}"),
        }
        kernels = [stack.enter_context(launcher.kernel(LIMITS)) for launcher in launchers]
        for each in kernels:
            assert not run(each, f"import os, socket\nglobals().update({targets!r})").errors
        yield kernels


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_only_confinement_stops_it(pair, attempt):
    confined, unconfined = pair
    assert [error.kind for error in run(confined, ATTEMPTS[attempt]).errors] in (
        ["PermissionError"],
        ["OSError"],
        ["KeyError"],
    )
    assert run(unconfined, ATTEMPTS[attempt]).errors == ()


def test_modes_and_dates_of_other_files_stay(kernel, course):
    path = course / "solutions" / "master.txt"
    before = path.stat()
    run(kernel, f"import os\nos.chmod({str(path)!r}, 0o777)\nos.utime({str(path)!r}, (0, 0))")
    assert (path.stat().st_mode, path.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_the_library_can_be_read_but_not_the_folder_around_it(kernel):
    source = "import os, backprop_course as bp\nbp.datasets.digits()\nhere = bp.__path__[0]"
    assert run(kernel, source).errors == ()
    assert run(kernel, "os.listdir(os.path.dirname(os.path.dirname(here)) + '/solutions')").errors


def test_ordinary_work_is_possible(kernel):
    source = """
import shutil, tempfile, pathlib, decimal, sqlite3, zipfile, numpy as np, numpy.fft, ipywidgets
from backprop_course import plots
np.save("a.npy", np.linalg.inv(np.eye(300)))
shutil.copy("a.npy", tempfile.mkdtemp())
(pathlib.Path.home() / "note").write_text("x")
ipywidgets.interact(lambda n=1: n)
plots.activation_curves()
"""
    assert run(kernel, source).errors == ()


def memory_of(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text(encoding="utf-8").splitlines():
            span, rights = line.split()[:2]
            if rights.startswith("rw"):
                start, end = (int(address, 16) for address in span.split("-"))
                yield os.pread(memory.fileno(), end - start, start)


def test_a_kernel_inherits_no_secret_in_its_memory(launchers):
    earlier, own = secrets.token_hex(16), secrets.token_hex(16)
    with launchers[0].kernel(LIMITS) as first:
        run(first, f"answer = '{earlier}'")
    with launchers[0].kernel(LIMITS) as second:
        run(second, f"answer = '{own}'")
        words = (earlier, own, VALUE)
        assert {word for part in memory_of(second.process.pid) for word in words if word.encode() in part} == {own}
        assert not [link for link in Path(f"/proc/{second.process.pid}/fd").iterdir() if "socket" in os.readlink(link)]


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (
            "import threading, time\nthreading.stack_size(2**16)\n"
            "for _ in range(80): threading.Thread(target=time.sleep, args=(60,)).start()",
            "threads",
        ),
        ("for n in range(3): open(f'{n}', 'wb').write(bytes(3 * 2**20))", "wrote more than 5 MB"),
        ("for n in range(600): open(f'{n}', 'wb').close()", "files"),
    ],
)
def test_caps_that_are_watched(kernel, source, why):
    with pytest.raises(Stopped, match=why):
        run(kernel, f"{source}\nimport time; time.sleep(60)")


@pytest.mark.parametrize(
    "source",
    [
        "bytearray(1600 * 2**20)",
        "open('big', 'wb').truncate(6 * 2**20)",
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    ],
)
def test_caps_that_the_system_enforces(kernel, source):
    assert run(kernel, source).errors


def test_a_reply_without_the_token_is_no_pass(kernel):
    forged = """
import gc, io, os
pipe = next(f for f in gc.get_objects() if isinstance(f, io.BufferedWriter) and f.fileno() > 2)
pipe.write(b'{"token": "0", "outputs": [], "errors": [], "report": null, "patched": []}\\n'); pipe.flush()
"""
    with pytest.raises(Stopped):
        run(kernel, forged)


def test_nothing_outlives_a_kernel(launchers):
    with launchers[0].kernel(LIMITS) as kernel:
        run(kernel, "import signal, threading, time\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)")
        run(kernel, "threading.Thread(target=time.sleep, args=(60,)).start()\nopen('left', 'w').close()")
    assert not kernel.process.is_running()
    assert not os.path.exists(kernel.folder)


def test_an_unconfined_kernel_is_capped_and_takes_its_children_with_it(launchers):
    with launchers[1].kernel(Limits(memory_mb=50)) as kernel:
        run(
            kernel,
            "import subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])",
        )
        (child,) = kernel.process.children()
        with pytest.raises(Stopped, match="50 MB"):
            run(kernel, "big = b'x' * 10**8\ntime.sleep(60)")
    psutil.wait_procs([child], timeout=5)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


def test_a_course_that_kernels_could_read_is_refused():
    inside = Path(sysconfig.get_path("purelib"), "course")
    with Confined(inside) as launcher, pytest.raises(KernelsFailed, match="move the course"), launcher.kernel(LIMITS):
        pass


def test_without_confinement_grading_is_refused_unless_trusted(room, monkeypatch):
    monkeypatch.setattr("backprop_course.course.grading.kernels.launch.obstacle", lambda: "it needs Linux")
    monkeypatch.delattr(os, "fork")
    room.hand_in("ada", room.solved().add("setup", "import os\nos._exit(1)"))
    with pytest.raises(CourseError, match=r"needs Linux.*--trust-submissions"):
        room.grade()
    assert not (room.root / "autograded" / "ada" / PS).exists()
    assert room.grade(trust_submissions=True)["ada"].score_so_far == 10
    room.configure("c.Grading.trust_submissions = True")
    assert room.grade(force=True)["ada"].score_so_far == 10

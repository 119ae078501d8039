"""What a forked kernel does to itself before it is sent any code. None of it can be undone, even by root.

Landlock decides which files can be opened. It has no say over much else (UDP, signals, `chmod`, new processes), so a
seccomp filter refuses every system call that is not on a list.
"""

import ctypes
import errno
import os
import signal
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from ...files import MB
from .limits import Limits

SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo")
SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/zero")
OPEN_FILES = 64

# These act on the process itself, on what it already has open, or on paths that Landlock checks.
ALLOWED = """
    read write readv writev pread64 pwrite64 close lseek dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync sendfile
    fstat stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask flock
    brk mmap munmap mremap mprotect madvise msync mbind
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrusage getrandom uname sysinfo
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getsockname getpeername sendto recvfrom
"""
# Refused with "Operation not permitted", which says more to a reader than the "not implemented" that all others get.
REFUSED = "socket connect bind fork vfork execve execveat"
# Landlock does not check these. They do nothing and report success, so that `shutil.copy` works in the kernel's folder.
IGNORED = "chmod fchmod fchmodat utimensat"

PR_SET_PDEATHSIG = 1
CLONE_THREAD = 0x10000


def obstacle() -> str | None:
    """Why this computer can't confine a kernel, or None if it can."""
    if sys.platform != "linux":
        return "it needs Linux"
    import landlock

    try:
        landlock.landlock_abi_version()
    except OSError:
        return "this kernel has no Landlock (it came with Linux 5.13), or it is switched off"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "the system library libseccomp is not installed"
    return None


def readable_paths() -> list[str]:
    """Python, its packages and the system's libraries: never the folders around them, where solutions/ may be."""
    paths = [sysconfig.get_path("stdlib"), os.path.join(sys.base_prefix, "lib"), *site.getsitepackages()]
    packages = [module for name, module in list(sys.modules.items()) if "." not in name]
    paths += [folder for module in packages for folder in vars(module).get("__path__", ())]
    found = sorted({Path(path).resolve() for path in (*paths, *SYSTEM_FOLDERS, *SYSTEM_FILES) if os.path.exists(path)})
    return [str(path) for path in found if not set(path.parents).intersection(found)]


def confine(folder: str, readable: Iterable[str], limits: Limits) -> None:
    """Confine this process, which must have one thread, to reading `readable` and writing in `folder`."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "prctl(PR_SET_PDEATHSIG) failed")
    _limit_resources(limits)
    _limit_files(folder, readable)
    _limit_system_calls()


def _limit_resources(limits: Limits) -> None:
    import resource

    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, in_use + limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        allowed = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (allowed, allowed))


def _limit_files(folder: str, readable: Iterable[str]) -> None:
    from landlock import FSAccess, Ruleset

    rules = Ruleset()
    for path in readable:
        rules.allow(path, rules=FSAccess.READ_FILE | (FSAccess.READ_DIR if os.path.isdir(path) else 0))
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(folder)
    rules.apply()


def _limit_system_calls() -> None:
    import fcntl
    import socket
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.ENOSYS))  # the C library falls back from new calls, such as clone3, on this error
    for names, action in ((ALLOWED, ALLOW), (REFUSED, ERRNO(errno.EPERM)), (IGNORED, ERRNO(0))):
        for name in names.split():
            calls.add_rule(action, name)

    # Threads, but no processes: so none can be left behind, and the limits on one process are the limits on all.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    for name in ("kill", "tgkill"):
        calls.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read its own limits, not to set them
    # asyncio needs a connected pair. Unlike a datagram pair, a stream pair can't send anywhere else.
    calls.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for command in (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for command in (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, command))
    calls.load()

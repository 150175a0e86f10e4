"""Turn a freshly forked process into a confined command."""

import contextlib
import fcntl
import os
import resource
import signal
from pathlib import Path
from typing import NoReturn

from webmapreduce.sandbox import kernel
from webmapreduce.sandbox.command import Command

# What any dynamically linked program needs to start.
SYSTEM = (
    *(f"{usr}/{lib}" for usr in ("", "/usr") for lib in ("lib64", f"lib/{os.uname().machine}-linux-gnu")),
    "/etc/ld.so.cache",
    "/usr/lib/locale",
    "/usr/share/zoneinfo",
    "/dev/urandom",
    "/proc/self",
)
ENVIRONMENT = {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
OPEN_FILES = 128


def launch(command: Command, abi: int, fds: list[int], faults: int, supervisor: int) -> NoReturn:
    """Exec the command with `fds` as descriptors 1, 2, ..., or write the reason why not to `faults`."""
    try:
        os.setpgid(0, 0)
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != supervisor:
            os._exit(1)
        # Python ignores the first two, and an ignored signal stays so across exec.
        for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        faults, *fds = (fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, len(fds) + 1) for fd in (faults, *fds))
        for target, fd in enumerate(fds, start=1):  # every other descriptor closes on exec
            os.dup2(fd, target)
        os.chdir(command.folder)
        if abi:
            with contextlib.suppress(OSError):  # if memory runs out, the kernel should end this and not the server
                Path("/proc/self/oom_score_adj").write_bytes(b"1000")
            kernel.drop_privileges()
            kernel.restrict_files(abi, _grants(command))
        _set_resource_limits(command)
        if abi:
            kernel.restrict_calls("build" if command.build else "run")
        os.execve(command.argv[0], command.argv, ENVIRONMENT | command.env)
    except BaseException as error:
        os.write(faults, f"{type(error).__name__}: {error}".encode(errors="replace"))
    finally:
        os._exit(127)


def _grants(command: Command) -> list[tuple[str, int]]:
    return [
        *((path, kernel.READ) for path in (*SYSTEM, *command.readable)),
        (command.folder, kernel.WRITE if command.build else kernel.READ),
        (os.devnull, kernel.WRITE),
    ]


def _set_resource_limits(command: Command) -> None:
    """The kernel's own limits act at once. The supervisor's watch covers what they miss."""
    for name, value in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_DATA, command.caps.memory_bytes),
        (resource.RLIMIT_FSIZE, command.caps.file_bytes),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
    ):
        with contextlib.suppress(ValueError):  # the host's own limit is lower already
            resource.setrlimit(name, (value, value))

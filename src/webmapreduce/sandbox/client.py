"""Ask the supervisor to run commands, and to remove scratch folders whatever happens to this process."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from webmapreduce.model.errors import HostError
from webmapreduce.sandbox import folders, wire
from webmapreduce.sandbox.command import Command, Exit
from webmapreduce.sandbox.kernel import landlock_abi

NO_SANDBOX = (
    "This machine has no sandbox, so it runs only its owner's code. "
    "The sandbox needs Linux 5.13 or later with Landlock turned on, on x86-64 or aarch64."
)
# -I and -S keep the environment and site-packages out, so the package's folder is given by hand.
START = (
    "import sys; sys.path.append(sys.argv[1]); from webmapreduce.sandbox.supervisor import main; main(int(sys.argv[2]))"
)


class Process:
    """A running command. Its descriptor becomes readable when it has ended."""

    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._exit: Exit | None = None

    def fileno(self) -> int:
        return self._channel.fileno()

    def renew(self) -> None:
        """Start its CPU and clock limits afresh."""
        with contextlib.suppress(OSError):  # it has ended, as wait() will tell
            self._channel.send(wire.RENEW)

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_WR)

    def wait(self) -> Exit:
        if self._exit is None:
            message = wire.receive(self._channel)
            lost = Exit(1, 0, fault="its supervisor has died or could not start a process")
            self._exit = message if isinstance(message, Exit) else lost
        return self._exit


class Sandbox:
    """A resident supervisor, shared by any number of threads.

    `for_owner` says that all the code is that of the person who runs this process. Only such code may
    run unconfined, and only on a machine that cannot confine it.
    """

    def __init__(self, *, for_owner: bool = False) -> None:
        self.abi = landlock_abi()
        self._for_owner = for_owner
        self._lock = threading.Lock()
        self._start_supervisor()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._control.close()
        self._supervisor.wait()

    @contextlib.contextmanager
    def start(self, command: Command, fds: Sequence[int]) -> Iterator[Process]:
        """Run a command with `fds` as its descriptors 1, 2, ... None of it outlives the block."""
        if not self.abi and not self._for_owner:
            raise HostError(NO_SANDBOX)
        with self._request(wire.Run(command, self.abi), fds) as channel:
            process = Process(channel)
            try:
                yield process
            finally:
                process.kill()
                process.wait()

    @contextlib.contextmanager
    def scratch(self, parent: Path, prefix: str = folders.PREFIX) -> Iterator[Path]:
        """A private folder that is removed after the block, even if this process is killed in it."""
        folder = parent.resolve() / (prefix + os.urandom(8).hex())
        with self._request(wire.Remove(str(folder)), ()), folders.held(folder):
            yield folder

    def _request(self, request: wire.Run | wire.Remove, fds: Sequence[int]) -> socket.socket:
        ours, theirs = socket.socketpair()
        with self._lock, theirs:
            try:
                socket.send_fds(self._control, [b"."], [theirs.fileno(), *fds])
            except ConnectionError:
                self.__exit__()
                self._start_supervisor()
                socket.send_fds(self._control, [b"."], [theirs.fileno(), *fds])
        with contextlib.suppress(ConnectionError):  # it has just died, as Process.wait() will tell
            wire.send(ours, request)
        return ours

    def _start_supervisor(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", START, Path(__file__).parents[2], str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                process_group=0,  # out of reach of Ctrl+C, so that it can clean up after it
            )

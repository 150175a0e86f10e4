"""Locks between processes. Each is a locked file, so a process that dies gives it up."""

import contextlib
import fcntl
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from webmapreduce.model.errors import Killed


def lock_one(paths: Sequence[Path], holder: contextlib.ExitStack) -> bool:
    """Lock the first of these files that is free, until `holder` closes."""
    for path in paths:
        with contextlib.ExitStack() as attempt, contextlib.suppress(BlockingIOError):
            fcntl.flock(attempt.enter_context(path.open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            holder.enter_context(attempt.pop_all())
            return True
    return False


@contextlib.contextmanager
def turn(lock: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Wait until no other process holds this lock, and hold it."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as holder:
        while not lock_one([lock], holder):
            if (stop or threading.Event()).wait(0.05):
                raise Killed
        yield

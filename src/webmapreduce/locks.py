"""Locks between processes. Each is a locked file, so a process that dies gives it up."""

import contextlib
import fcntl
from collections.abc import Sequence
from pathlib import Path


def lock_one(paths: Sequence[Path], holder: contextlib.ExitStack) -> bool:
    """Lock the first of these files that is free, until `holder` closes."""
    for path in paths:
        with contextlib.ExitStack() as attempt, contextlib.suppress(BlockingIOError):
            fcntl.flock(attempt.enter_context(path.open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            holder.enter_context(attempt.pop_all())
            return True
    return False

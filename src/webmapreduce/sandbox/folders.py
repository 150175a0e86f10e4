"""A scratch folder is locked while it is in use, so one whose process and supervisor both died can be told apart."""

import contextlib
import fcntl
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

PREFIX = "wmr-"


@contextlib.contextmanager
def held(folder: Path) -> Iterator[None]:
    """Make the folder, and remove it after the block."""
    with contextlib.ExitStack() as lock:
        try:
            while not folder.exists():  # before it is locked, it may be taken for abandoned
                folder.mkdir(mode=0o700)
                with contextlib.suppress(OSError):  # it has been, or this file system has no locks
                    _lock(folder, fcntl.LOCK_SH, lock)
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with contextlib.ExitStack() as lock, contextlib.suppress(OSError):
            _lock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB, lock)
            shutil.rmtree(folder, ignore_errors=True)


def _lock(folder: Path, how: int, holder: contextlib.ExitStack) -> None:
    fd = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    holder.callback(os.close, fd)
    fcntl.flock(fd, how)

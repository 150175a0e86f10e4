"""The folder that all of one user's clusters share, and taking turns in a folder."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from webmapreduce.locks import lock_one


def shared_folder() -> Path:
    return Path(platformdirs.user_cache_dir("webmapreduce")) / "hadoop"


@contextlib.contextmanager
def turn(lock: Path) -> Iterator[None]:
    """Wait until no other process holds this lock, and hold it."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as holder:
        while not lock_one([lock], holder):
            time.sleep(0.1)
        yield

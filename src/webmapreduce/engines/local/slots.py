"""Cap the tasks that run at once, across all the processes of a site."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from webmapreduce.locks import lock_one
from webmapreduce.model.errors import Killed

RETRY_SECONDS = 0.01


class Slots:
    """One job's way to `count` slots: one of its own, so that no job is starved, and the rest shared.

    A shared slot is a locked file in `folder`, so a process that dies gives it up. With no folder, the
    job has the machine to itself.
    """

    def __init__(self, count: int, folder: Path | None = None) -> None:
        self.count, self._folder = count, folder
        self._own = threading.Lock()

    @contextlib.contextmanager
    def take(self, stop: threading.Event) -> Iterator[None]:
        with contextlib.ExitStack() as slot:
            if self._folder:
                self._wait(self._folder, slot, stop)
            yield

    def _wait(self, folder: Path, slot: contextlib.ExitStack, stop: threading.Event) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        shared = [folder / str(number) for number in range(1, self.count)]
        # Whoever holds the gate is next, so a job cannot pass a shared slot on to its own next task.
        with contextlib.ExitStack() as gate:
            is_next = False
            while not self._own.acquire(blocking=False):
                is_next = is_next or lock_one([folder / "gate"], gate)
                if is_next and lock_one(shared, slot):
                    return
                if stop.wait(RETRY_SECONDS):
                    raise Killed
            slot.callback(self._own.release)

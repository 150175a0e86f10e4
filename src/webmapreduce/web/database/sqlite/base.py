"""Where this backend differs from Django's own: each transaction, and each write outside one, waits in a queue.

Left to SQLite, writers that find the database busy sleep and try again. In a full lab it then stands idle while they
sleep, and an unlucky one loses for as long as newcomers keep arriving.
"""

import contextlib
import fcntl
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from django.db.backends.utils import CursorWrapper

from webmapreduce.web.database.config import WAIT_SECONDS, WRITES

_threads = threading.Lock()


def _after_fork() -> None:
    global _threads
    _threads = threading.Lock()


os.register_at_fork(after_in_child=_after_fork)


@contextlib.contextmanager
def _turn(database: str | Path) -> Iterator[None]:
    """Threads queue within their process, and the first of each queues with the kernel."""
    with contextlib.ExitStack() as held:
        if not _threads.acquire(timeout=WAIT_SECONDS):
            raise OperationalError(f"No turn to write came in {WAIT_SECONDS} seconds.")
        held.callback(_threads.release)
        # The database's folder is the lock, so that taking it needs no room on the disk.
        folder = os.open(Path(database).parent, os.O_RDONLY)
        held.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        held.callback(fcntl.flock, folder, fcntl.LOCK_UN)  # a child that is being started may share the descriptor
        yield


class Cursor(CursorWrapper):
    def execute(self, sql: Any, params: Any = None) -> Any:
        lone_write = not self.db.in_atomic_block and str(sql).startswith(WRITES)
        with _turn(self.db.settings_dict["NAME"]) if lone_write else contextlib.nullcontext():
            return super().execute(sql, params)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn = contextlib.ExitStack()

    def make_cursor(self, cursor: Any) -> Cursor:
        return Cursor(cursor, self)

    def _start_transaction_under_autocommit(self) -> None:
        with contextlib.ExitStack() as turn:
            turn.enter_context(_turn(self.settings_dict["NAME"]))
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._turn = turn.pop_all()

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]  # if it fails, Django rolls back
        self._turn.close()

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]

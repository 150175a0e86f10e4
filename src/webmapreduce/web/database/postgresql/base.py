"""Where this backend differs from Django's own.

- Each transaction, and each write outside one, first takes a single lock. So it runs alone, as it does in SQLite.
- A thread has a connection only during a statement or a transaction, and never while it waits for a job or a client.
- JSON is stored as text, because `jsonb` refuses NUL and reorders keys. So no query can look inside a JSON field.
"""

import contextlib
import functools
import json
from collections.abc import Iterator
from typing import Any

import psycopg
from django.db import DataError, transaction
from django.db.backends.postgresql import base, operations
from django.db.backends.utils import CursorWrapper

from webmapreduce.model.errors import InputError
from webmapreduce.web.database.config import WAIT_SECONDS, WRITES
from webmapreduce.web.database.postgresql.pool import Pool

RUN_ALONE = f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; SELECT pg_advisory_xact_lock({int.from_bytes(b'wmr')})"

_pool = Pool()


class Cursor(CursorWrapper):
    db: "DatabaseWrapper"

    def execute(self, sql: Any, params: Any = None) -> Any:
        lone_write = not self.db.in_atomic_block and str(sql).startswith(WRITES)
        try:
            with transaction.atomic() if lone_write else contextlib.nullcontext():
                return super().execute(sql, params)
        except DataError as error:  # such as NUL in text, which SQLite would take
            raise InputError(f"The database cannot take that value: {str(error).splitlines()[0]}.") from error

    def close(self) -> None:
        try:
            self.cursor.close()
        finally:
            self.db.let_go(self)

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(psycopg.Error):
            self.close()


class Operations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: type[json.JSONEncoder] | None) -> str:
        return json.dumps(value, cls=encoder)


class DatabaseWrapper(base.DatabaseWrapper):
    data_types = base.DatabaseWrapper.data_types | {"JSONField": "text"}
    ops_class = Operations

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._holders: set[object] = set()  # the open cursors and running calls that need the connection

    def connect(self) -> None:
        self._holders.add(self)  # connecting sets autocommit, which would give the connection straight back
        try:
            super().connect()
        finally:
            self._holders.discard(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        return _pool.take(functools.partial(super().get_new_connection, conn_params))

    def _close(self) -> None:
        self._holders.clear()
        _pool.give_back(self.connection)

    def make_cursor(self, cursor: Any) -> Cursor:
        wrapped = Cursor(cursor, self)
        self._holders.add(wrapped)
        return wrapped

    def let_go(self, holder: object) -> None:
        self._holders.discard(holder)
        if not self._holders and self.autocommit:
            self.close()

    def get_autocommit(self) -> bool:
        return self.connection is None or self.autocommit

    def set_autocommit(self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False) -> None:
        """Django calls this at each end of an outermost atomic block."""
        with self._held():
            super().set_autocommit(autocommit)
            if not autocommit:
                self._run_alone()

    def _run_alone(self) -> None:
        try:
            with self.wrap_database_errors:
                self.connection.execute(RUN_ALONE)
        except BaseException:
            self.close()  # the block was never entered, so nothing else would end its transaction
            raise

    @contextlib.contextmanager
    def _held(self) -> Iterator[None]:
        self._holders.add(holder := object())
        try:
            yield
        finally:
            self.let_go(holder)

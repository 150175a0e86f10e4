"""Bring the database's tables up to date."""

import contextlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from webmapreduce.model.errors import HostError, InputError
from webmapreduce.storage.disk import sync
from webmapreduce.web.database.config import SQLITE_FILE

Migration = tuple[str, str]  # an app, and a name

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def plain_errors() -> Iterator[None]:
    """For commands, which have no page on which to say that the database has failed."""
    try:
        yield
    except (DatabaseError, sqlite3.Error) as error:
        where = connection.settings_dict["NAME"] if connection.vendor == "sqlite" else "that the setting database names"
        raise HostError(f"The database {where} cannot be used: {' '.join(str(error).split())}") from error


def refuse_newer(executor: MigrationExecutor, applied: Iterable[Migration], what: str) -> None:
    if not set(applied) <= set(executor.loader.disk_migrations or ()):
        raise InputError(f"{what} comes from a newer version of webmapreduce. Install that version, or a later one.")


def upgrade(data: Path) -> None:
    executor = MigrationExecutor(connection)
    applied = executor.recorder.applied_migrations()
    refuse_newer(executor, applied, "The database")
    latest = executor.loader.graph.leaf_nodes()
    if not executor.migration_plan(latest):
        return
    if applied and connection.vendor == "sqlite":
        # Named after its version, so that an upgrade that keeps failing cannot fill the disk with copies.
        copy = data / f"{SQLITE_FILE}.version-{len(applied)}"
        _copy_sqlite(copy)
        logger.info("Upgrading the database. A copy of it as it was is in %s.", copy)
    elif applied:
        logger.info("Upgrading the database.")
    executor.migrate(latest)


def _copy_sqlite(copy: Path) -> None:
    """Through SQLite, because recent changes are in its log and not yet in its file."""
    partial = copy.with_name(f"{copy.name}.partial")
    try:
        with contextlib.closing(sqlite3.connect(partial)) as target:
            connection.connection.backup(target)
        sync(partial)
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)

"""Hold a running site's rows and files as they were at one moment.

The site moves files into place within a transaction, and removes them only after one. So while no transaction runs, the
files of every row are there, and a hard link to each keeps it.
"""

import contextlib
import logging
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connection, connections

from webmapreduce.settings import Settings
from webmapreduce.web.backup.layout import is_archived

BEGIN_READING = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
CLOCK_TICK_SECONDS = 2  # two changes to a folder within this time may leave it with the same time stamp

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Folder:
    stamp: tuple[int, int] | None
    folders: list[str] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)  # each name, and the link that keeps its content
    others: list[str] = field(default_factory=list)


@contextlib.contextmanager
def snapshot(settings: Settings, links: Path) -> Iterator[dict[str, Folder]]:
    """Within this, queries see that moment. It gives each folder by its path, parents first."""
    # Most of the work is done beforehand, so that the site waits only for what has changed since.
    earlier = dict(_walk(str(settings.data), settings, links, {}))
    with connection.cursor() as cursor:
        try:
            with _no_writes():
                cursor.execute(BEGIN_READING[connection.vendor])
                cursor.execute("SELECT count(*) FROM django_migrations")  # the first read fixes the moment
                cursor.fetchall()
                folders = dict(_walk(str(settings.data), settings, links, earlier))
            for path in (path for folder in folders.values() for path in folder.others):
                logger.warning("%s is left out, because it is a link or a special file.", path)
            yield folders
        finally:
            connection.connection.rollback()


@contextlib.contextmanager
def _no_writes() -> Iterator[None]:
    """A transaction on a second connection, which runs alone as any other does."""
    with contextlib.closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other:
        other.set_autocommit(False, force_begin_transaction_with_broken_autocommit=True)
        yield


def _walk(path: str, settings: Settings, links: Path, earlier: dict[str, Folder]) -> Iterator[tuple[str, Folder]]:
    try:
        status = os.stat(path)  # noqa: PTH116 - pathlib would double the time for which the site waits
        stamp = status.st_ino, status.st_ctime_ns
        folder = earlier.get(path)
        if not folder or folder.stamp != stamp:
            settled = time.time() - status.st_ctime > CLOCK_TICK_SECONDS
            folder = _list(path, stamp if settled else None, settings, links)
    except FileNotFoundError:
        return
    yield path, folder
    for inner in folder.folders:
        yield from _walk(inner, settings, links, earlier)


def _list(path: str, stamp: tuple[int, int] | None, settings: Settings, links: Path) -> Folder:
    folder = Folder(stamp)
    at_top = path == str(settings.data)  # where an administrator may have put a link in place of a folder or file
    for entry in list(os.scandir(path)):
        if (at_top or settings.cache) and not is_archived(Path(entry), settings):
            continue
        if entry.is_dir(follow_symlinks=at_top):
            folder.folders.append(entry.path)
        elif entry.is_file(follow_symlinks=at_top):
            with contextlib.suppress(FileNotFoundError):
                folder.files[entry.name] = _keep(Path(entry).resolve() if at_top else Path(entry), links)
        else:
            folder.others.append(entry.path)
    return folder


def _keep(file: Path, links: Path) -> Path:
    link = links / os.urandom(12).hex()
    try:
        link.hardlink_to(file)
    except OSError:  # it is another user's, or on another disk
        shutil.copy2(file, link)
    return link

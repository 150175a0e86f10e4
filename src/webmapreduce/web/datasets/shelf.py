"""Where datasets' files are kept: in the data folder, or on HDFS."""

import contextlib
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from django.db import transaction

from webmapreduce.model.errors import HostError, WmrError
from webmapreduce.storage.disk import sync
from webmapreduce.storage.locations import RemotePath, chunks_of, locate
from webmapreduce.web import site
from webmapreduce.web.database.outages import OUTAGES

# Files move within a transaction and go after one, so a fault between the two can leave some that no row names.
# Each is marked here meanwhile. Only marked files are ever swept, so that the wrong database cannot empty a site.
MARKS = "locks/unsettled"

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def shelving(source: Path, *, brief: bool = False, here: bool = False) -> Iterator[Callable[[], str]]:
    """Get ready to keep a file or folder from scratch. The slow part is done before the block.

    The block holds a transaction. In it, what this yields keeps the files and returns their location.
    What is `here` never goes to HDFS. Neither does what is `brief`, which is not forced onto the disk either.
    """
    settings, name = site.settings(), os.urandom(12).hex()
    location = f"datasets/{name}"
    inside = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    if settings.storage and not (brief or here) and not any(":" in str(path) for path in inside):  # which HDFS forbids
        location = f"{settings.storage.rstrip('/')}/{name}"
    target, wanted = locate(location, settings.data), False

    def shelve() -> str:
        nonlocal wanted
        placing(location)
        if isinstance(target, Path):
            source.rename(target)
        wanted = True
        return location

    try:
        if isinstance(target, RemotePath):
            _upload(source, inside, target)
        elif not brief:
            sync(source)
        yield shelve
    except OUTAGES:  # the commit may have worked, and only its answer been lost
        _mark(location)
        raise
    except BaseException:
        wanted = False
        raise
    finally:
        if not wanted:
            _discard(location)


def _upload(source: Path, inside: list[Path], target: RemotePath) -> None:
    try:
        (target if source.is_dir() else target.parent).make_folder()
        for path in inside:
            (target / str(path)).write(chunks_of(source / path))
        if source.is_file():
            target.write(chunks_of(source))
    except OSError as error:
        raise HostError(f"The files could not be written to HDFS: {error.strerror}.") from error


def placing(location: str) -> None:
    """Call within the transaction that puts files there, before it does."""
    transaction.on_commit(_mark(location))


def discard(location: str) -> None:
    """The files go once this transaction commits."""
    transaction.on_commit(lambda: _discard(location))
    transaction.on_commit(_mark(location))


def settle(in_use: Callable[[str], bool]) -> None:
    """Remove the files that a fault has left without a row."""
    for mark in site.settings().data.glob(f"{MARKS}/*"):
        with transaction.atomic():  # so the one that made the mark has ended
            if mark.exists() and not in_use(location := unquote(mark.name)):
                _discard(location)
            mark.unlink(missing_ok=True)


def _mark(location: str) -> Callable[[], None]:
    """Returns what takes the mark away again."""
    mark = site.settings().data / MARKS / quote(location, safe="")

    def unmark() -> None:
        with contextlib.suppress(OSError):
            mark.unlink()

    with contextlib.suppress(OSError):  # deleting must work on a full disk
        mark.parent.mkdir(exist_ok=True)
        mark.touch()
    return unmark


def _discard(location: str) -> None:
    root = locate(location, site.settings().data)
    try:
        if isinstance(root, RemotePath):
            root.remove()
        elif root.is_dir():
            shutil.rmtree(root, ignore_errors=True)  # `settle` may be at it too
            with contextlib.suppress(FileNotFoundError):
                root.rmdir()
        else:
            root.unlink(missing_ok=True)
    except (WmrError, OSError) as error:
        logger.error("%s is no longer used, but could not be removed: %s", root, error)

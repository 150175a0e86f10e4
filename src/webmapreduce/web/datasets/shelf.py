"""Where datasets' files are kept: in the data folder, or on HDFS."""

import contextlib
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from webmapreduce.model.errors import HostError, WmrError
from webmapreduce.storage.disk import sync
from webmapreduce.storage.locations import AnyPath, RemotePath, chunks_of, locate
from webmapreduce.web import site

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
    except BaseException:
        wanted = False
        raise
    finally:
        if not wanted:
            discard(target)


def _upload(source: Path, inside: list[Path], target: RemotePath) -> None:
    try:
        (target if source.is_dir() else target.parent).make_folder()
        for path in inside:
            (target / str(path)).write(chunks_of(source / path))
        if source.is_file():
            target.write(chunks_of(source))
    except OSError as error:
        raise HostError(f"The files could not be written to HDFS: {error.strerror}.") from error


def discard(root: AnyPath) -> None:
    try:
        if isinstance(root, RemotePath):
            root.remove()
        elif root.is_dir():
            shutil.rmtree(root)
        else:
            root.unlink(missing_ok=True)
    except (WmrError, OSError) as error:
        logger.error("%s is no longer used, but could not be removed: %s", root, error)

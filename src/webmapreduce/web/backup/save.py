"""Write a site's archive."""

import contextlib
import json
import os
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from webmapreduce.model.errors import HostError, InputError
from webmapreduce.settings import load_settings
from webmapreduce.web import site
from webmapreduce.web.backup import rows
from webmapreduce.web.backup.layout import FILES, FORMAT, MANIFEST, ROWS
from webmapreduce.web.backup.snapshot import Folder, snapshot
from webmapreduce.web.checks import check_settings
from webmapreduce.web.database.schema import plain_errors

FAST = 1  # of gzip's levels


def save(target: Path) -> None:
    """It upgrades nothing, so a new version can save a site that an older one is still serving."""
    settings = load_settings()
    check_settings(settings)
    if not (settings.data / "secret").exists():
        raise InputError(f"There is no site in {settings.data}. Set WMR_DATA to its data folder.")
    if os.path.lexists(target):
        raise _taken(target)
    if target.resolve().is_relative_to(settings.data):
        raise InputError(f"{target} is inside the data folder, so the next backup would hold it. Choose another place.")
    site.start_django()
    (settings.data / "scratch").mkdir(exist_ok=True)
    with plain_errors(), _new_file(target) as file, site.scratch() as scratch:
        site.refuse_mismatch(settings)
        with snapshot(settings, scratch) as folders, (scratch / ROWS).open("w") as lines:
            migrations = rows.dump(lines)
        (scratch / MANIFEST).write_text(json.dumps({"format": FORMAT, "migrations": migrations}))
        with tarfile.open(fileobj=file, mode="w:gz", compresslevel=FAST, dereference=True) as archive:
            for name in (MANIFEST, ROWS):
                archive.add(scratch / name, name)
            for path, folder in folders.items():
                _add_folder(archive, Path(FILES, Path(path).relative_to(settings.data)), folder)


def _add_folder(archive: tarfile.TarFile, name: Path, folder: Folder) -> None:
    entry = tarfile.TarInfo(str(name))
    entry.type, entry.mode = tarfile.DIRTYPE, 0o700
    archive.addfile(entry)
    for file, link in folder.files.items():
        archive.add(link, name / file)


@contextlib.contextmanager
def _new_file(target: Path) -> Iterator[IO[bytes]]:
    """Private, and under its name only once it is whole."""
    try:
        descriptor, name = tempfile.mkstemp(".partial", "wmr-backup-", target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file)
            _name(Path(name), target)
        finally:
            Path(name).unlink(missing_ok=True)
    except FileExistsError as error:
        raise _taken(target) from error
    except OSError as error:
        raise HostError(f"{target} cannot be written: {error.strerror}.") from error


def _name(whole: Path, target: Path) -> None:
    try:
        target.hardlink_to(whole)  # unlike a rename, this never replaces a file
    except OSError:  # the name is taken, or the disk has no links
        target.touch(0o600, exist_ok=False)
        whole.replace(target)


def _taken(target: Path) -> InputError:
    return InputError(f"{target} exists already, and a backup never replaces a file. Choose another name.")

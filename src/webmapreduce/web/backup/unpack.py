"""Read an archive into a folder, trusting nothing in it."""

import gzip
import json
import os
import shutil
import tarfile
import zlib
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.units import MIB, printable
from webmapreduce.settings import Settings
from webmapreduce.web.backup.layout import FILES, FORMAT, MANIFEST, ROWS, is_archived
from webmapreduce.web.database.schema import Migration

UNREADABLE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError)
CLASHES = (FileExistsError, FileNotFoundError, NotADirectoryError)  # a name that comes twice, or before its folder


def unpack(source: Path, folder: Path, settings: Settings) -> list[Migration]:
    """Returns the migrations that its rows conform to."""
    try:
        with gzip.open(source) as stream, tarfile.open(fileobj=stream, mode="r|", bufsize=64 * 1024) as archive:
            migrations = _read_manifest(source, archive)
            while member := archive.next():
                if not _belongs(member, settings):
                    name = printable(member.name[:200])
                    raise InputError(f"{source} holds {name}, which wmr backup never writes. Nothing was restored.")
                _extract(archive, member, folder / member.name)
            while stream.read(MIB):  # gzip checks its sum only at the very end
                pass
    except UNREADABLE + CLASHES as error:
        raise damaged(source) from error
    if not (migrations and (folder / ROWS).is_file() and (folder / FILES / "secret").is_file()):
        raise damaged(source)
    return migrations


def damaged(source: Path) -> InputError:
    return InputError(f"{source} is damaged, or was not made by wmr backup. Nothing was restored.")


def _read_manifest(source: Path, archive: tarfile.TarFile) -> list[Migration]:
    first = archive.next()
    if not (first and first.name == MANIFEST and first.isfile() and (content := archive.extractfile(first))):
        raise damaged(source)
    manifest = json.loads(content.read(MIB))
    if manifest["format"] > FORMAT:
        raise InputError(f"{source} comes from a newer version of webmapreduce. Install that version, or a later one.")
    return [(str(app), str(name)) for app, name in manifest["migrations"]]


def _belongs(member: tarfile.TarInfo, settings: Settings) -> bool:
    top, *steps = member.name.split("/")
    if not (member.isfile() or member.isdir()) or {"", ".", ".."} & set(steps):
        return False
    if not steps:
        return top == (FILES if member.isdir() else ROWS)
    return top == FILES and is_archived(settings.data / steps[0], settings)


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    if not (content := archive.extractfile(member)):
        path.mkdir()
        return
    if member.size > shutil.disk_usage(path.parent).free:
        raise InputError("The data folder's disk has no room for this backup. Nothing was restored.")
    with path.open("xb") as file:
        shutil.copyfileobj(content, file, MIB)
        os.fchmod(file.fileno(), 0o600 | member.mode & 0o100)  # a site's own language may have a script

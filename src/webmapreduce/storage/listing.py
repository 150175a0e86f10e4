"""Which files a path stands for."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import InputFile
from webmapreduce.model.units import printable
from webmapreduce.storage.locations import AnyPath, Entry, RemotePath


def is_hidden(name: str) -> bool:
    return name.startswith((".", "_"))


def list_files(path: AnyPath, name: str, encoding: str = "utf-8", *, follow_links: bool = True) -> list[InputFile]:
    """The file at `path`, or a folder's files in order of name. `name` is what the user calls `path`."""

    def walk(path: AnyPath, name: str, entry: Entry, above: frozenset[AnyPath]) -> Iterator[InputFile]:
        if not entry.is_folder:
            yield InputFile(name, str(path), entry.size, encoding, entry.changed)
        elif (real := path.resolve()) not in above:  # or a link leads back up
            for each in sorted(_entries(path, follow_links), key=lambda each: os.fsencode(each.name)):
                yield from walk(path / each.name, f"{name.rstrip('/')}/{each.name}", each, above | {real})

    try:
        top = path.entry() if isinstance(path, RemotePath) else _entry(path.name, path.stat())
        return list(walk(path, name, top, frozenset()))
    except OSError as error:
        inside = str(error.filename or "").removeprefix(path.path if isinstance(path, RemotePath) else str(path))
        raise InputError(f"{name.rstrip('/') if inside else name}{inside} cannot be read: {error.strerror}.") from error
    except ValueError as error:  # a NUL, or half of a character
        raise InputError(f"{printable(name[:300])} cannot be read: no file can have that name.") from error


def _entries(folder: AnyPath, follow_links: bool) -> list[Entry]:
    if not isinstance(folder, Path):
        return [entry for entry in folder.entries() if not is_hidden(entry.name)]
    with os.scandir(folder) as scan:
        shown = [each for each in scan if not is_hidden(each.name) and (follow_links or not each.is_symlink())]
    statuses = {each.name: each.stat() for each in shown}  # which raises for a broken link
    return [_entry(name, x) for name, x in statuses.items() if stat.S_ISDIR(x.st_mode) or stat.S_ISREG(x.st_mode)]


def _entry(name: str, status: os.stat_result) -> Entry:
    return Entry(name, stat.S_ISDIR(status.st_mode), status.st_size, status.st_mtime)

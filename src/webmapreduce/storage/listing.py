"""Which files a path stands for."""

import os
from collections.abc import Iterator
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import InputFile


def is_hidden(name: str) -> bool:
    return name.startswith((".", "_"))


def list_files(path: Path, name: str, encoding: str = "utf-8", *, follow_links: bool = True) -> list[InputFile]:
    """The file at `path`, or a folder's files in order of name. `name` is what the user calls `path`."""
    try:
        if path.is_dir():
            return list(_walk(path, name.rstrip("/"), encoding, follow_links, frozenset()))
        return [InputFile(name, str(path), path.stat().st_size, encoding)]
    except OSError as error:
        inside = Path(error.filename or path).parts[len(path.parts) :]
        raise InputError(f"{Path(name, *inside)} cannot be read: {error.strerror}.") from error


def _walk(folder: Path, name: str, encoding: str, follow_links: bool, above: frozenset[Path]) -> Iterator[InputFile]:
    if (real := folder.resolve()) in above:  # a link leads back up
        return
    with os.scandir(folder) as scan:
        entries = sorted(scan, key=lambda entry: os.fsencode(entry.name))
    for entry in entries:
        if is_hidden(entry.name) or (entry.is_symlink() and not follow_links):
            continue
        size = entry.stat().st_size
        if entry.is_dir():
            yield from _walk(Path(entry), f"{name}/{entry.name}", encoding, follow_links, above | {real})
        elif entry.is_file():
            yield InputFile(f"{name}/{entry.name}", entry.path, size, encoding)

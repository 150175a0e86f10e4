"""The files inside a zip or tar archive, and a zip archive made as it is sent."""

import contextlib
import io
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import InputFile
from webmapreduce.storage.text import CHUNK_BYTES, READ_ERRORS, open_file

Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # its name, its stated size, and how to open it


@contextlib.contextmanager
def open_archive(path: Path, name: str) -> Iterator[Iterator[Member]]:
    try:
        if name.lower().endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                yield _zip_members(archive, name)
        else:
            with tarfile.open(path) as tar:
                yield ((each.name, each.size, lambda each=each: tar.extractfile(each)) for each in tar if each.isreg())
    except (zipfile.BadZipFile, tarfile.TarError, NotImplementedError, UnicodeError, *READ_ERRORS[1:]) as error:
        raise InputError(f"{name} cannot be unpacked: it is damaged, or of a kind that is not supported.") from error


def _zip_members(archive: zipfile.ZipFile, name: str) -> Iterator[Member]:
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError(f"{name} is protected by a password. Upload it without one.")
        if not member.filename.endswith(("/", "\\")):
            yield member.filename, member.file_size, lambda member=member: archive.open(member)  # type: ignore[misc]


class _Outbox(io.RawIOBase):
    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.chunks.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        data, self.chunks = b"".join(self.chunks), []
        return data


def zipped(files: Iterable[InputFile], prefix: str) -> Iterator[bytes]:
    """Each file is named without `prefix`."""
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            with open_file(file) as source, archive.open(file.name.removeprefix(prefix), "w", force_zip64=True) as copy:
                while chunk := source.read(CHUNK_BYTES):
                    copy.write(chunk)
                    yield outbox.take()
    yield outbox.take()

"""The files inside a zip or tar archive, and a zip archive made as it is sent."""

import contextlib
import functools
import io
import math
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import InputFile
from webmapreduce.model.units import KIB, printable
from webmapreduce.storage.text import CHUNK_BYTES, COMPRESSED, READ_ERRORS, open_file

ZIP_ENTRY_BYTES, TAR_HEADER_BYTES, TAR_END_BYTES = KIB, 8 * KIB, 64 * KIB
# zipfile unpacks the other methods with no bound on memory.
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# tarfile trusts the numbers in a header, and lets out whatever they lead to.
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, NotImplementedError, ValueError, OverflowError, IndexError)


@dataclass(frozen=True)
class Member:
    name: str
    size: int  # as the archive states it
    open: Callable[[], Any] | None  # none for a folder or a device
    is_link: bool


class _Rationed:
    """Both libraries hold an archive's list of names in memory, so they may read only so much for it."""

    def __init__(self, file: IO[bytes], ration: float) -> None:
        self.file, self.ration = file, ration

    def read(self, size: int = -1) -> bytes:
        self.ration -= max(0, size)
        if self.ration < 0:
            raise InputError("The archive's list of files is too long.")
        return self.file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


@contextlib.contextmanager
def open_archive(path: Path, name: str, most_files: int) -> Iterator[Iterator[Member]]:
    suffix = PurePath(name).suffix.lower().replace(".tgz", ".gz")
    name = printable(name[:300])
    try:
        with path.open("rb") as file:
            if suffix == ".zip":
                yield _zip_members(_Rationed(file, (most_files + 100) * ZIP_ENTRY_BYTES), name)
            else:
                yield _tar_members(
                    _Rationed(COMPRESSED[suffix](file) if suffix in COMPRESSED else file, TAR_HEADER_BYTES)
                )
    except (*DAMAGE, *READ_ERRORS) as error:
        raise InputError(f"{name} cannot be unpacked: it is damaged, or of a kind that is not supported.") from error


def _zip_members(file: Any, name: str) -> Iterator[Member]:
    archive = zipfile.ZipFile(file)
    file.ration = math.inf
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError(f"{name} is protected by a password. Upload it without one.")
        if member.compress_type not in ZIP_METHODS:
            raise NotImplementedError
        opener = None if member.filename.endswith(("/", "\\")) else functools.partial(archive.open, member)
        yield Member(member.filename, member.file_size, opener, stat.S_ISLNK(member.external_attr >> 16))


def _tar_members(file: Any) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=file)
    for member in archive:
        stretches: Any = member.sparse or ()
        if member.size < 0 or any(min(stretch) < 0 or sum(stretch) > member.size for stretch in stretches):
            raise tarfile.ReadError
        file.ration = math.inf
        opener = functools.partial(archive.extractfile, member) if member.isreg() else None
        yield Member(member.name, member.size, opener, member.issym() or member.islnk())
        file.ration = TAR_HEADER_BYTES
    # tarfile takes a cut between members for the end. A true end is zeros, and reading it checks any checksum.
    file.ration = math.inf
    file.seek(archive.offset)
    end = file.read(TAR_END_BYTES)
    if len(end) < tarfile.BLOCKSIZE or any(end):
        raise tarfile.ReadError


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

"""Where files are: on this machine, on HDFS, or in an S3 bucket.

A location is a path, or `hdfs://HOST/PATH`, or `s3://BUCKET/KEY`. It is not a URL: nothing in it is escaped, and
`#`, `?` and `*` are letters like any other.
"""

import errno
import functools
import importlib
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, Literal, Protocol

from webmapreduce.model.errors import missing_extra
from webmapreduce.model.units import MIB

REMOTE = re.compile(r"(hdfs|s3)://([^/]*)(.*)", re.DOTALL)
EXTRAS = {"hdfs": "hadoop", "s3": "s3"}
BUFFER_BYTES = 2 * MIB


@dataclass(frozen=True)
class Entry:
    name: str
    is_folder: bool
    size: int
    changed: float


ReadRange = Callable[[int, int], bytes]  # takes an offset and a size


class Store(Protocol):
    """Raises OSError for what is wrong with one path, and HostError if the store itself fails."""

    host: str

    def entry(self, path: str) -> Entry: ...
    def entries(self, path: str) -> list[Entry]: ...
    def open(self, path: str) -> tuple[int, ReadRange]: ...


@dataclass(frozen=True, order=True)
class RemotePath:
    """The little of pathlib's Path that reading needs, and three ways to write."""

    scheme: str
    host: str
    path: str

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.path}"

    def __truediv__(self, name: str) -> "RemotePath":
        return replace(self, path=f"{self.path.rstrip('/')}/{name}")

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2] or self.host

    @property
    def parent(self) -> "RemotePath":
        return replace(self, path=self.path.rpartition("/")[0] or "/")

    @property
    def store(self) -> Store:
        return _store(self.scheme, self.host, os.getpid())

    def resolve(self) -> "RemotePath":
        """With its host spelled out."""
        return self if self.host else replace(self, host=self.store.host)

    def entry(self) -> Entry:
        return self.store.entry(self.path)

    def exists(self) -> bool:
        try:
            self.entry()
        except (FileNotFoundError, NotADirectoryError):
            return False
        return True

    def is_dir(self) -> bool:
        return self.exists() and self.entry().is_folder

    def is_file(self) -> bool:
        return self.exists() and not self.entry().is_folder

    def entries(self) -> list[Entry]:
        return self.store.entries(self.path)

    def iterdir(self) -> list["RemotePath"]:
        return [self / entry.name for entry in self.entries()]

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        return io.BufferedReader(_Reader(*self.store.open(self.path)), BUFFER_BYTES)

    def read_bytes(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def write(self, chunks: Iterable[bytes]) -> None:
        self._hdfs.write(self.path, chunks)

    def make_folder(self) -> None:
        self._hdfs.make_folder(self.path)

    def remove(self) -> None:
        self._hdfs.remove(self.path)

    @property
    def _hdfs(self) -> Any:
        """Only HDFS is ever written to."""
        assert self.scheme == "hdfs"
        return self.store


AnyPath = Path | RemotePath


def locate(location: str, base: Path = Path()) -> AnyPath:
    """A relative path is taken from `base`."""
    if remote := REMOTE.fullmatch(location):
        return RemotePath(remote[1], remote[2], remote[3].rstrip("/") or "/")
    return base / location


def chunks_of(path: AnyPath) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(BUFFER_BYTES):
            yield chunk


def os_error(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


@functools.cache
def _store(scheme: str, host: str, pid: int) -> Store:
    """Each process has its own, because a client's threads do not cross a fork."""
    try:
        module = importlib.import_module(f"{__package__}.{scheme}")
    except ModuleNotFoundError as error:
        raise missing_extra(scheme.upper(), EXTRAS[scheme]) from error
    store: Store = module.connect(host)
    return store


class _Reader(io.RawIOBase):
    def __init__(self, size: int, read_range: ReadRange) -> None:
        self._size, self._read_range, self._position = size, read_range, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise os_error(errno.EINVAL, "")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._take(self._size)

    def _take(self, most: int) -> bytes:
        size = min(most, self._size - self._position)
        data = self._read_range(self._position, size) if size > 0 else b""
        self._position += len(data)
        return data

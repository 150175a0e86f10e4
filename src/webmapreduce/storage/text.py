"""The one place where bytes become text. What comes out is UTF-8 with LF, in blocks of whole lines."""

import bz2
import codecs
import contextlib
import gzip
import io
import itertools
import lzma
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any

import webencodings

from webmapreduce.model.errors import InputError, LimitError
from webmapreduce.model.job import InputFile
from webmapreduce.model.units import KIB, printable, size_text
from webmapreduce.storage.locations import locate
from webmapreduce.storage.xz import open_xz

CHUNK_BYTES = 128 * KIB
COMPRESSED: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": open_xz}
ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
DOCUMENTS = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".pages", ".pdf", ".rtf")
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".heic")
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
NAME_THE_ENCODING = "Name its encoding, such as latin1: under Encoding on the site, or with --encoding to wmr."


class Undecodable(InputError):
    def __init__(self, fact: str, advice: str) -> None:
        super().__init__(f"{fact} {advice}")
        self.fact = fact


def encoding_named(label: str) -> str:
    """The standard name for an encoding as a browser or Python spells it."""
    encoding = webencodings.lookup(label)
    with contextlib.suppress(LookupError, ValueError):
        encoding = encoding or webencodings.lookup(codecs.lookup(label).name.removesuffix("-sig"))
    if not encoding or encoding.name in ("replacement", "x-user-defined"):
        known = "utf-8, utf-16le, latin1, windows-1250, macintosh, shift_jis and gbk"
        raise InputError(f'The encoding "{printable(label[:80])}" is not known. Some that are: {known}.')
    return str(encoding.name)


def can_split(file: InputFile) -> bool:
    """Whether reading may start at any line. A pipe has no size, so it may not."""
    if file.encoding != "utf-8" or not file.size or PurePath(file.location).suffix.lower() in COMPRESSED:
        return False
    with open_file(file) as stream:
        return stream.read(2) not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@contextlib.contextmanager
def open_file(file: InputFile) -> Iterator[IO[bytes]]:
    with _reading(file.name):
        stream = locate(file.location).open("rb")
    with stream:
        yield stream


def read_file(file: InputFile, line_bytes: int) -> Generator[bytes]:
    with open_file(file) as stream:
        yield from read_stream(stream, file.name, file.location, file.encoding, line_bytes)


def read_stream(stream: IO[bytes], name: str, real_name: str, encoding: str, line_bytes: int) -> Iterator[bytes]:
    """`name` is for messages, and may be anything that a user chose. The ending of `real_name` tells the format."""
    _refuse_other_formats(name, real_name)
    if unpack := COMPRESSED.get(PurePath(real_name).suffix.lower()):
        stream = unpack(stream)
    decoder = webencodings.IncrementalDecoder(encoding, "strict")
    chunks = _chunks(stream, name)
    first = list(itertools.islice(chunks, 1))
    if b"".join(first).startswith(codecs.BOM_UTF32_LE):  # it would pass for UTF-16's mark and a NUL
        raise InputError(f"{name} is UTF-32 text, which cannot be read. Save it as UTF-8.")
    return _lines(itertools.chain(first, chunks), decoder, name, line_bytes, lambda: 0)


def read_range(file: InputFile, start: int, end: int, line_bytes: int) -> Iterator[bytes]:
    """Part of a file that can be split. Both offsets are starts of lines."""
    _refuse_other_formats(file.name, file.location)
    with open_file(file) as stream:
        if start == 0 and stream.read(3) == codecs.BOM_UTF8:
            start = 3
        stream.seek(start)
        decoder = codecs.getincrementaldecoder("utf-8")()
        chunks = _chunks(stream, file.name, end - start)
        yield from _lines(chunks, decoder, file.name, line_bytes, lambda: lines_before(file, start))


def write_text(blocks: Iterable[bytes], path: Path, claim: Callable[[int], None]) -> int:
    """Write blocks so that they read back the same, and return the size. `claim` is told of each first."""
    with path.open("wb") as file:
        for block in blocks:
            claim(len(block))
            if not file.tell() and block.startswith(codecs.BOM_UTF8):  # it is data, but a reader drops one
                file.write(codecs.BOM_UTF8)
            file.write(block)
        return file.tell()


def lines_before(file: InputFile, offset: int) -> int:
    newlines = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("latin-1")(), translate=True)
    with open_file(file) as stream:
        count = sum(newlines.decode(chunk).count("\n") for chunk in _chunks(stream, file.name, offset))
    return count + len(newlines.decode(b"", final=True))


def _lines(chunks: Iterable[bytes], decoder: Any, name: str, most: int, before: Callable[[], int]) -> Iterator[bytes]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    count, unended = 0, bytearray()
    for chunk in itertools.chain(chunks, [b""]):
        try:
            data = newlines.decode(decoder.decode(chunk, not chunk), not chunk).encode()
        except UnicodeDecodeError as error:
            good = error.object[: error.start].decode(error.encoding, errors="ignore")
            line = before() + count + newlines.decode(good, True).count("\n") + 1
            encoding = getattr(getattr(decoder, "encoding", None), "name", "utf-8").upper()
            raise Undecodable(f"{name}, line {line}, is not {encoding} text.", NAME_THE_ENCODING) from error
        if len(unended) + len(data) > most:
            lengths = [len(line) for line in data.split(b"\n")]
            lengths[0] += len(unended)
            if max(lengths) > most:
                line = before() + count + lengths.index(max(lengths)) + 1
                raise LimitError(f"{name}, line {line}, is longer than the limit of {size_text(most)} on one line.")
        end = data.rfind(b"\n") + 1
        if end:
            count += data.count(b"\n")
            block, unended = b"".join((unended, data[:end])), bytearray()
            yield block
        unended += data[end:]
    if unended:
        yield b"".join((unended, b"\n"))


def _chunks(stream: IO[bytes], name: str, size: int | None = None) -> Iterator[bytes]:
    with _reading(name):
        while chunk := stream.read(CHUNK_BYTES if size is None else min(CHUNK_BYTES, size)):
            size = None if size is None else size - len(chunk)
            yield chunk
    if size:
        raise InputError(f"{name} became shorter while it was being read.")


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or incomplete ({error})"
        raise InputError(f"{name} cannot be read: {cause}.") from error


def _refuse_other_formats(name: str, real_name: str) -> None:
    if real_name.lower().endswith(ARCHIVES):
        raise InputError(f"{name} is an archive. Unpack it, and use its folder.")
    if real_name.lower().endswith(IMAGES):
        raise InputError(f"{name} is a picture, and a job reads only text.")
    if real_name.lower().endswith(DOCUMENTS):
        raise InputError(f"{name} is not plain text. Save it as text or as CSV, and use that file.")

"""Output as CSV that is safe to open in a spreadsheet."""

import codecs
import re
from collections.abc import Iterable, Iterator

from webmapreduce.tasks.order import NUMBER

FORMULA = re.compile(r"[\s\0]*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def as_csv(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Each tab starts a new cell."""
    yield codecs.BOM_UTF8  # without it, Excel reads the file in the system's own encoding
    for block in blocks:
        yield b"".join(b",".join(map(_cell, line.split(b"\t"))) + b"\r\n" for line in block.splitlines())


def _cell(field: bytes) -> bytes:
    if NUMBER.fullmatch(field):
        return field
    mark = b"'" if FORMULA.match(field.decode()) else b""
    return b'"%b%b"' % (mark, field.replace(b'"', b'""'))

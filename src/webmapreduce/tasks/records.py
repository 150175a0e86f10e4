"""Turn a stretch of an input file into blocks for a mapper."""

import functools
from collections.abc import Callable, Iterable, Iterator

from webmapreduce.model.job import InputFile
from webmapreduce.model.report import Volume
from webmapreduce.model.units import printable, quoted
from webmapreduce.tasks.protocol import Block, Kind

Numbering = Callable[[int], object]  # from a line's number in the stretch to its number in the file


def record_blocks(file: InputFile, start: int, chunks: Iterable[bytes], numbering: Numbering) -> Iterator[Block]:
    """`chunks` hold whole lines, from the offset `start` on."""
    yield Block(Kind.SOURCE, f"{printable(file.name.rpartition('/')[2])}\n".encode())
    lines = 0
    for number, data in enumerate(chunks):
        if number == 0:
            if start == 0 and file.header:
                lines, start = 1, data.index(b"\n") + 1
                data = data[start:]
            yield Block(Kind.OFFSET, b"%d\n" % start)
        if data:
            volume = Volume(data.count(b"\n"), len(data))
            yield Block(Kind.RECORDS, data, volume, functools.partial(_describe, file.name, numbering, lines, data))
            lines += volume.records


def _describe(name: str, numbering: Numbering, lines: int, data: bytes, call: int) -> str:
    records = data.split(b"\n")[:-1]
    call = min(call, len(records) - 1)
    return f"line {numbering(lines + call + 1)} of {name}: {quoted(records[call])}"

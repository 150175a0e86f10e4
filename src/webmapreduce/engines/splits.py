"""Divide the input among map tasks, at starts of lines."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webmapreduce.model.job import InputFile
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import MIB
from webmapreduce.storage.text import CHUNK_BYTES, lines_before, open_file, read_range
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.records import record_blocks

SMALLEST_SPLIT, LARGEST_SPLIT = MIB, 32 * MIB
LINE_END = re.compile(rb"[\r\n]")


@dataclass(frozen=True)
class Piece:
    file: InputFile
    start: int
    end: int

    def read(self, line_bytes: int) -> Iterator[bytes]:
        return read_range(self.file, self.start, self.end, line_bytes)

    def line_number(self, own: int) -> int:
        return lines_before(self.file, self.start) + own


Split = list[Piece]


def default_map_count(size: int, warm_up_bytes: int, limits: Limits) -> int:
    """It depends on the job alone, so that a job is split alike on every machine."""
    smallest = {1: 0, 2: SMALLEST_SPLIT, 4: max(SMALLEST_SPLIT, warm_up_bytes), 8: max(SMALLEST_SPLIT, warm_up_bytes)}
    few = max(count for count, split in smallest.items() if size >= count * split)
    return min(max(few, math.ceil(size / LARGEST_SPLIT)), limits.map_tasks)


def make_splits(files: Sequence[InputFile], count: int) -> list[Split]:
    """At most `count` splits of about equal size. With no input there is one, so that the mapper still loads."""
    share = math.ceil(sum(file.size for file in files) / count)
    splits: dict[int, Split] = {}
    before = 0
    for file in files:
        start = 0
        while start < file.size:
            number = (before + start) // share
            end = line_start(file, (number + 1) * share - before)
            splits.setdefault(number, []).append(Piece(file, start, end))
            start = end
        before += file.size
    return list(splits.values()) or [[]]


def line_start(file: InputFile, offset: int) -> int:
    """The first start of a line at or after an offset above 0."""
    if offset >= file.size:
        return file.size
    with open_file(file) as stream:
        position = stream.seek(offset - 1)
        while chunk := stream.read(CHUNK_BYTES):
            if found := LINE_END.search(chunk):
                end = stream.seek(position + found.start())
                return end + (2 if stream.read(2) == b"\r\n" else 1)
            position += len(chunk)
    return file.size


def mapper_blocks(split: Split, line_bytes: int) -> Iterator[Block]:
    for piece in split:
        yield from record_blocks(piece.file, piece.start, piece.read(line_bytes), piece.line_number)

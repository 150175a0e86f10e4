"""Write a map task's output to disk, unsorted, in files that the sort can take a few at a time."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from webmapreduce.engines.keys import KeySample
from webmapreduce.model.units import KIB, MIB

SPILL_BYTES = 32 * MIB
# DuckDB drops a byte-order mark from a file's start, so each file starts with a line that nobody reads.
FIRST_LINE = b"-\n"
# DuckDB's sort runs out of memory on long lines. They are few, so Python sorts them well.
LONG_LINE_BYTES, LONG_BLOCK_BYTES = KIB, 2 * MIB


@dataclass
class Spill:
    path: Path
    long_lines: bool
    records: int = 0
    size: int = 0
    widest: int = 0  # no line is longer


class Spiller:
    def __init__(self, stem: Path) -> None:
        self.spills: list[Spill] = []
        self.sample = KeySample()
        self._stem = stem
        self._open: dict[bool, tuple[Spill, BinaryIO]] = {}

    def write(self, records: bytes, count: int) -> None:
        long_lines = len(records) > min(count * LONG_LINE_BYTES, LONG_BLOCK_BYTES)
        spill, file = self._open.get(long_lines) or self._start(long_lines)
        file.write(records)
        spill.records += count
        spill.size += len(records)
        spill.widest = max(spill.widest, len(records))
        self.sample.add(records)
        if spill.size >= SPILL_BYTES:
            self._open.pop(long_lines)[1].close()

    def _start(self, long_lines: bool) -> tuple[Spill, BinaryIO]:
        spill = Spill(Path(f"{self._stem}-{len(self.spills)}"), long_lines)
        self.spills.append(spill)
        file = spill.path.open("wb")
        file.write(FIRST_LINE)
        self._open[long_lines] = spill, file
        return spill, file

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            for _, file in self._open.values():
                stack.enter_context(file)

"""The first lines of a file, cut into numbered columns."""

import contextlib
import itertools
from dataclasses import dataclass

from webmapreduce.model.job import InputFile
from webmapreduce.storage.paging import SHOWN_BYTES
from webmapreduce.storage.text import read_file
from webmapreduce.web import site

LINES, COLUMNS = 20, 40
SEPARATORS = {"tab": b"\t", "comma": b",", "semicolon": b";", "space": b" ", "nothing": b"\n"}


@dataclass(frozen=True)
class Preview:
    separator: str
    rows: list[list[bytes]]

    @property
    def columns(self) -> range:
        return range(max(map(len, self.rows), default=0))


def preview_of(file: InputFile, separator: str | None) -> Preview:
    """Lines are cut as a student's split() would cut them, so quotes mean nothing."""
    with contextlib.closing(read_file(file, site.settings().limits.line_bytes)) as blocks:
        every_line = (line[:SHOWN_BYTES] for block in blocks for line in block.splitlines())
        lines = list(itertools.islice(every_line, LINES))
    if separator not in SEPARATORS:
        in_every_line = (name for name in ("tab", "comma", "semicolon") if all(SEPARATORS[name] in x for x in lines))
        separator = next(in_every_line, "nothing")
    return Preview(separator, [line.split(SEPARATORS[separator], COLUMNS - 1) for line in lines])

"""Make a searched or sorted copy of a job's output. The shuffle does the sorting, so any size will do."""

import contextlib
import functools
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines.local import merge, sort
from webmapreduce.engines.local.spill import Spiller
from webmapreduce.model.job import SortOrder
from webmapreduce.storage.disk import Disk
from webmapreduce.storage.locations import AnyPath
from webmapreduce.storage.paging import whole_lines
from webmapreduce.tasks.order import to_fields, to_records

THREADS = 2


@dataclass(frozen=True)
class Arrangement:
    search: str = ""  # keep the lines that hold this, in any case
    by: str = ""  # "key" or "value", in numeric order; otherwise the lines keep their order


def arrange(parts: Sequence[AnyPath], how: Arrangement, target: Path, scratch: Path, disk: Disk) -> None:
    blocks = whole_lines(parts)
    if how.search:
        blocks = filter(None, map(functools.partial(_matching, how.search.casefold()), blocks))
    if how.by:
        blocks = _sorted(blocks, how.by == "value", scratch, disk)
    with target.open("wb") as file:
        for block in blocks:
            disk.claim(len(block))
            file.write(block)


def _matching(wanted: str, block: bytes) -> bytes:
    folded = block.decode().casefold()
    if wanted not in folded:
        return b""
    lines = zip(block.splitlines(keepends=True), folded.split("\n"), strict=False)
    return b"".join(line for line, text in lines if wanted in text)


def _sorted(blocks: Iterable[bytes], by_value: bool, scratch: Path, disk: Disk) -> Iterator[bytes]:
    first, second = (2, 0) if by_value else (0, 2)
    with contextlib.closing(Spiller(scratch / "spill")) as spiller:
        for block in blocks:
            rows = [line.partition(b"\t") for line in block.splitlines()]
            records = to_records(b"".join(b"%b\r%b\n" % (row[first], row[second]) for row in rows), SortOrder.NUMERIC)
            disk.claim(2 * len(records))  # once as a spill, and once as a run
            spiller.write(records, len(rows))
    runs = [
        sort.sort_batch(batch, scratch / f"run-{number}", THREADS, threading.Event(), counted=False)
        for number, batch in enumerate(sort.batches(spiller.spills))
    ]
    for chunk in merge.read_keys(merge.narrowed(runs, disk.claim), b"", merge.PAST_ALL_KEYS):
        fields = to_fields(chunk, SortOrder.NUMERIC).split(b"\n")
        columns = fields[:-1:2], fields[1::2]
        yield b"".join(b"%b\t%b\n" % row for row in zip(*(columns[::-1] if by_value else columns), strict=True))

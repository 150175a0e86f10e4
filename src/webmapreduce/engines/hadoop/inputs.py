"""Decide which input Hadoop reads where it is, and pack the rest for it."""

import codecs
import gzip
import itertools
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from webmapreduce.engines.hadoop.plan import MARK, Stretch
from webmapreduce.engines.splits import Piece, line_start, make_splits
from webmapreduce.engines.workshop import Bench
from webmapreduce.model.job import InputFile
from webmapreduce.model.units import MIB
from webmapreduce.storage.listing import is_hidden
from webmapreduce.storage.text import can_split, open_file, read_file

# A task's JVM takes seconds to start, so splits are larger than the local engine's, and small files share one.
SMALL_JOB_BYTES, LARGEST_SPLIT, IN_PLACE_BYTES = 16 * MIB, 128 * MIB, 8 * MIB
LAST_SPLIT_SLACK = 1.1  # as FileInputFormat has it
# Hadoop takes an input's path as a list of patterns, and its ending as a codec.
PLAIN_PATH = re.compile(r"[A-Za-z0-9/._=@+-]{1,400}")
MOST_IN_PLACE = 250
OTHER_CODECS = (".deflate", ".lz4", ".lzo", ".lzo_deflate", ".snappy", ".zst")
GZIP = 31  # zlib's name for the format


@dataclass
class Layout:
    """A job's map tasks, in the order of its input."""

    size: int
    split_bytes: int
    tasks: int = 0
    pieces: list[Piece] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)  # one for each piece
    in_place: dict[tuple[str, int], int] = field(default_factory=dict)
    staged: dict[int, range] = field(default_factory=dict)  # from a task's number to its pieces

    def add_task(self, pieces: list[Piece]) -> range:
        numbers = range(len(self.pieces), len(self.pieces) + len(pieces))
        self.pieces += pieces
        self.stretches += (Stretch(replace(piece.file, location=""), piece.start, self.tasks) for piece in pieces)
        self.tasks += 1
        return numbers

    def add_staged(self, files: list[InputFile]) -> None:
        for split in make_splits(files, max(1, round(sum(file.size for file in files) / self.split_bytes))):
            number = self.tasks
            self.staged[number] = self.add_task(split)

    def add_in_place(self, file: InputFile, path: str) -> None:
        """A split has the lines that start after its first byte, up to and with its end."""
        starts = [0]
        while not path.endswith(".gz") and (file.size - starts[-1]) / self.split_bytes > LAST_SPLIT_SLACK:
            starts.append(starts[-1] + self.split_bytes)
        bounds = [0, *(line_start(file, start + 1) for start in starts[1:]), file.size]
        for start, (first, end) in zip(starts, itertools.pairwise(bounds), strict=True):
            self.in_place[path, start] = self.add_task([Piece(file, first, end)])[0]

    def pack(self, task: int, line_bytes: int) -> Iterator[bytes]:
        """It is gzip, though not compressed, because Hadoop never splits that."""
        packer = zlib.compressobj(0, wbits=GZIP)
        for number in self.staged[task]:
            yield packer.compress(b"%b%d\n" % (MARK, number))
            yield from map(packer.compress, self.pieces[number].read(line_bytes))
        yield packer.flush()


def lay_out(bench: Bench, hdfs_host: str) -> Layout:
    job, prefix = bench.job, f"hdfs://{hdfs_host}"

    def ready(number: int) -> tuple[InputFile, bool]:
        file = job.inputs[number]
        stays = number in large and _hadoop_reads(file, prefix, job.limits.line_bytes)
        return file if stays else bench.splittable(number), stays

    # Each is named on a command line, and takes a task at least. One that is given twice can stay only once.
    there = {
        x.location: n
        for n, x in enumerate(job.inputs)
        if x.location.startswith(f"{prefix}/") and x.size >= IN_PLACE_BYTES
    }
    large = set(
        sorted(there.values(), key=lambda n: -job.inputs[n].size)[: min(MOST_IN_PLACE, job.limits.map_tasks // 4)]
    )
    files = bench.crew.map(ready, range(len(job.inputs)))
    size = sum(file.size for file, _ in files)
    count = job.maps or min(
        1 if size < SMALL_JOB_BYTES else max(2, math.ceil(size / LARGEST_SPLIT)), job.limits.map_tasks
    )
    layout = Layout(size, max(1, math.ceil(size / count)))

    def arrange() -> None:
        waiting: list[InputFile] = []
        for file, stays in files:
            if stays:
                if waiting:
                    layout.add_staged(waiting)
                layout.add_in_place(file, file.location.removeprefix(prefix))
                waiting = []
            elif file.size:
                waiting.append(file)
        if waiting or not layout.tasks:
            layout.add_staged(waiting)

    bench.crew.do(arrange)
    return layout


def _hadoop_reads(file: InputFile, prefix: str, line_bytes: int) -> bool:
    """Whether it would find the same lines in the file as we do."""
    path = PurePath(file.location.removeprefix(prefix))
    plain_name = PLAIN_PATH.fullmatch(str(path)) and not is_hidden(path.name) and path.suffix not in OTHER_CODECS
    if file.encoding != "utf-8" or not plain_name or f"{prefix}{path}" != file.location:
        return False
    next(read_file(file, line_bytes), None)  # which refuses what is not text at all
    if path.suffix != ".gz":
        return can_split(file)
    with open_file(file) as stream:
        return gzip.open(stream).read(2) not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

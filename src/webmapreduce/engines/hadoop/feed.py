"""Read what Hadoop pipes to a task."""

import itertools
import operator
import os
import re
from collections.abc import Iterator
from typing import IO

from webmapreduce.engines.hadoop.plan import BELOW_ALL_KEYS, MARK, Plan
from webmapreduce.model.units import KIB
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.records import record_blocks

CHUNK_BYTES = 128 * KIB
STRETCH_MARK = re.compile(MARK + rb"(\d+)\n")


class Unreadable(Exception):
    """The stretch is not UTF-8, or has too long a line. Whoever submitted the job can read it, and say which."""


class Feed:
    """Keeps a copy of what it has read, because a task that crashes is run again to name the record."""

    def __init__(self, source: IO[bytes], copy: IO[bytes]) -> None:
        self._source, self._copy = source, copy
        self._sizes: list[int] = []

    def chunks(self) -> Iterator[bytes]:
        """Of whole lines, from the start."""
        self._copy.seek(0)
        for size in self._sizes:
            yield self._copy.read(size)
        while chunk := self._source.read(CHUNK_BYTES):
            chunk += b"" if chunk.endswith(b"\n") else self._source.readline()
            self._copy.write(chunk)
            self._sizes.append(len(chunk))
            yield chunk


class MapInput:
    """One of Hadoop's splits: part of a file that is read in place, or a whole staged file of marked stretches."""

    def __init__(self, plan: Plan, feed: Feed) -> None:
        self._plan, self._feed = plan, feed
        path = re.sub(r"^\w+://[^/]*", "", os.environ["mapreduce_map_input_file"])
        self._in_place = plan.in_place.get((path, int(os.environ["mapreduce_map_input_start"])))
        staged_number = path.rpartition("/")[2].removesuffix(".gz")
        self.task = int(staged_number) if self._in_place is None else plan.stretches[self._in_place].task

    def blocks(self) -> Iterator[Block]:
        """A record is described as `line STRETCH+LINE`, because only its whole file shows its true number."""
        numbered = self._staged() if self._in_place is None else self._checked(self._in_place)
        for number, group in itertools.groupby(numbered, operator.itemgetter(0)):
            stretch, chunks = self._plan.stretches[number], map(operator.itemgetter(1), group)
            yield from record_blocks(stretch.file, stretch.start, chunks, f"{number}+{{}}".format)

    def _staged(self) -> Iterator[tuple[int, bytes]]:
        number = 0
        for chunk in self._feed.chunks():
            parts = STRETCH_MARK.split(chunk) if MARK in chunk else [chunk]
            for mark, data in zip([None, *parts[1::2]], parts[::2], strict=True):
                number = int(mark) if mark else number
                if data:
                    yield number, data

    def _checked(self, number: int) -> Iterator[tuple[int, bytes]]:
        most = self._plan.job.limits.line_bytes
        for chunk in self._feed.chunks():
            try:
                chunk.decode()
            except UnicodeDecodeError as error:
                raise Unreadable(number) from error
            if len(chunk) > most and max(map(len, chunk.split(b"\n"))) > most:
                raise Unreadable(number)
            yield number, chunk


class ReduceInput:
    """The map tasks' reports, which sort first, and then the counted records."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self.reports: dict[bytes, None] = {}

    def records(self) -> Iterator[bytes]:
        for chunk in self._feed.chunks():
            start = 0
            while chunk.startswith(BELOW_ALL_KEYS, start):
                end = chunk.index(b"\n", start) + 1
                self.reports[chunk[start:end].split(b"\t")[1]] = None
                start = end
            if start < len(chunk):
                yield chunk[start:]

"""The frames that pass between a task and its harness. docs/adding-a-language.md describes the exchange."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from webmapreduce.model.report import Volume
from webmapreduce.model.units import MIB

# A harness may put this much into a frame of several pairs, whatever the limit on one line.
FRAME_BYTES = 4 * MIB
HEADER = re.compile(rb"(pairs|pair|at|done|error|counters|timers) (\d{1,18}) (\d{1,18})")
HEADER_BYTES = 64
# Two names for an error's type that mean the same in every language.
OUT_OF_MEMORY, OUT_OF_TIME = "OutOfMemory", "OutOfTime"


class Kind(StrEnum):
    BEGIN = "begin"  # load the program
    SOURCE = "source"  # the base name of the file that the next records come from
    OFFSET = "offset"  # where in that file they start
    RECORDS = "records"  # input lines
    GROUPS = "groups"  # whole groups, as three lines a value: key, value, times repeated
    PIECE = "piece"  # as GROUPS, but part of one large group
    LAST = "last"  # the last piece of that group
    END = "end"


class Mode(StrEnum):
    FAST = "fast"
    TRACE = "trace"  # report how many pairs had been emitted after each call
    CAREFUL = "careful"  # report each call and each pair at once


@dataclass(frozen=True)
class Block:
    kind: Kind
    data: bytes = b""
    volume: Volume = field(default_factory=Volume)
    # Words for the record or key of the block's nth call.
    describe: Callable[[int], str] = lambda call: ""

    def header(self, mode: Mode) -> bytes:
        return f"{self.kind} {mode} {len(self.data)}\n".encode()


@dataclass(frozen=True)
class Frame:
    kind: bytes
    number: int
    data: bytes


class Garbled(Exception):
    """The harness sent something that is not in the protocol."""


class Oversized(Exception):
    """A frame is too large to read."""


class FrameReader:
    def __init__(self, line_bytes: int) -> None:
        self._most = max(FRAME_BYTES, line_bytes + 1)
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[Frame]:
        buffer = self._buffer
        buffer += data
        while (end := buffer.find(b"\n", 0, HEADER_BYTES)) >= 0:
            header = HEADER.fullmatch(bytes(buffer[:end]))
            if not header:
                raise Garbled
            if int(header[3]) > self._most:
                raise Oversized
            stop = end + 1 + int(header[3])
            if len(buffer) < stop:
                return
            frame = Frame(header[1], int(header[2]), bytes(memoryview(buffer)[end + 1 : stop]))
            del buffer[:stop]
            yield frame
        if len(buffer) >= HEADER_BYTES:
            raise Garbled

"""One run of a harness: feed it blocks, and take its pairs and its log, without ever blocking on it."""

import contextlib
import fcntl
import itertools
import math
import os
import selectors
import signal
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import BinaryIO

from webmapreduce.model.errors import Killed
from webmapreduce.model.report import Volume
from webmapreduce.model.units import KIB
from webmapreduce.sandbox.client import Process, Sandbox
from webmapreduce.sandbox.command import Caps, Command, Exit, Verdict
from webmapreduce.tasks import measures, pairs
from webmapreduce.tasks.protocol import OUT_OF_MEMORY, Block, Frame, FrameReader, Garbled, Kind, Mode, Oversized
from webmapreduce.tasks.task import Tally, Task

PIPE_BYTES = 256 * KIB
STOP_CHECK_SECONDS = 0.05
RENEW_SECONDS = 0.1
TEST_YIELDS_AFTER_SECONDS = 1

Sink = Callable[[bytes, int], None]  # takes checked pairs, and their count


@dataclass
class Ending:
    """How a run ended. With `finished` false, the other fields are the evidence."""

    exit: Exit = field(default_factory=lambda: Exit(0, 0))
    finished: bool = False
    blocks_done: int = 0
    block: Block | None = None  # the block in hand
    call: int = 0  # the last call of that block that the harness reported
    error: bytes | None = None  # the harness's report of an exception
    broken_rule: str = ""
    pair: str = ""  # the pair that broke it, in words
    pair_line: int = 0
    garbled: bool = False
    given_up: bool = False

    @property
    def verdict(self) -> Verdict | None:
        """Either the harness or the supervisor may be first to see that memory has run out."""
        return (
            Verdict.MEMORY if self.error and self.error.startswith(f"{OUT_OF_MEMORY}\n".encode()) else self.exit.verdict
        )

    @property
    def over(self) -> bool:
        return self.finished or self.garbled or self.given_up or self.error is not None or bool(self.broken_rule)


class Session:
    """With `careful_block`, the run goes call by call through that block, and stops after it."""

    def __init__(self, task: Task, tally: Tally, sink: Sink, careful_block: int | None = None) -> None:
        self.task, self.tally, self.sink, self.careful_block = task, tally, sink, careful_block
        self.ending = Ending()
        self.unfinished: deque[Block] = deque()
        self.outgoing = self._outgoing()
        self.unsent = memoryview(b"")
        self.reader = FrameReader(task.limits.line_bytes)
        self.advanced = False

    def run(self, sandbox: Sandbox, cpu_seconds: float, *, renewed: bool, deadline: float = math.inf) -> Ending:
        """If `renewed`, the time limit counts from the last sign of progress. At `deadline` the run is given up."""
        with contextlib.ExitStack() as stack:
            (log, their_log), (their_feed, feed), (frames, their_frames) = (_pipe(stack) for _ in range(3))
            spool = stack.enter_context(tempfile.TemporaryFile(dir=self.task.scratch))
            theirs = (their_log, their_log, their_feed, their_frames, spool)
            with sandbox.start(self._command(cpu_seconds), [file.fileno() for file in theirs]) as process:
                for file in theirs:
                    file.close()
                self._pump(process, feed.fileno(), frames.fileno(), log.fileno(), renewed, deadline)
            self.ending.exit = process.wait()
            if -self.ending.exit.code in (getattr(signal, name, None) for name in self.task.program.memory_signals):
                self.ending.exit = replace(self.ending.exit, verdict=Verdict.MEMORY)
            self.tally.cpu_seconds += self.ending.exit.cpu_seconds
            while self._read_log(log.fileno()):
                pass
        self.ending.block = self.unfinished[0] if self.unfinished else None
        return self.ending

    def _command(self, cpu_seconds: float) -> Command:
        program, limits = self.task.program, self.task.limits
        clock_seconds = cpu_seconds * limits.clock_factor
        caps = Caps(cpu_seconds, clock_seconds, limits.task_memory_bytes, limits.task_threads, self.task.spool_bytes)
        yield_after = TEST_YIELDS_AFTER_SECONDS if self.task.test else None
        return Command(program.argv, program.env, program.folder, program.readable, caps, yield_after=yield_after)

    def _pump(self, process: Process, feed: int, frames: int, log: int, renewed: bool, deadline: float) -> None:
        steps = {feed: self._write, frames: self._read_frames, log: self._read_log}
        renew_at = 0.0
        # A flood of frames costs a web process more than it costs the program.
        own_cpu_at_most = time.thread_time() + 2 * self.task.limits.test_seconds if self.task.test else math.inf
        with selectors.DefaultSelector() as selector:
            selector.register(process, selectors.EVENT_READ)
            for fd in steps:
                os.set_blocking(fd, False)
                selector.register(fd, selectors.EVENT_WRITE if fd == feed else selectors.EVENT_READ)
            while not self.ending.over:
                self.ending.given_up = time.monotonic() > deadline
                self.ending.garbled = time.thread_time() > own_cpu_at_most
                if self.task.stop.is_set():
                    raise Killed
                for key, _ in selector.select(STOP_CHECK_SECONDS):
                    if key.fileobj is process:
                        while self._read_frames(frames):
                            pass
                        return
                    if not steps[key.fd](key.fd):
                        selector.unregister(key.fd)
                if renewed and self.advanced and time.monotonic() > renew_at:
                    process.renew()
                    self.advanced, renew_at = False, time.monotonic() + RENEW_SECONDS

    def _outgoing(self) -> Iterator[bytes]:
        blocks = itertools.chain([Block(Kind.BEGIN)], self.task.blocks(), [Block(Kind.END)])
        usual = Mode.TRACE if self.tally.trace else Mode.FAST
        for number, block in enumerate(blocks):
            self.unfinished.append(block)
            if self.tally.trace and block.volume.records:
                self.tally.trace.input.append(block.data)
            yield block.header(Mode.CAREFUL if number == self.careful_block else usual) + block.data
            if number == self.careful_block:
                return

    # Each of the next three says whether its pipe may have more to do.

    def _write(self, fd: int) -> bool:
        self.unsent = self.unsent or memoryview(next(self.outgoing, b""))
        if not self.unsent:
            return False
        try:
            self.unsent = self.unsent[os.write(fd, self.unsent) :]
        except BrokenPipeError:
            return False
        except BlockingIOError:
            pass
        return True

    def _read_log(self, fd: int) -> bool:
        data = _read(fd)
        self.tally.log.write(data)
        return bool(data)

    def _read_frames(self, fd: int) -> bool:
        data = b"" if self.ending.over else _read(fd)
        try:
            for frame in self.reader.feed(data) if data else ():
                self._take(frame)
                if self.ending.over:
                    break
        except Garbled:
            self.ending.garbled = True
        except Oversized:
            self.ending.broken_rule = pairs.too_long(self.task.limits.line_bytes)
        return bool(data)

    def _take(self, frame: Frame) -> None:
        if not self.unfinished:
            raise Garbled
        match frame.kind:
            case b"pairs":
                self._take_pairs(frame.data, frame.number)
            case b"pair":
                self._take_pairs(frame.data, 1, line=frame.number)
            case b"counters" | b"timers":
                measures.add_frame(self.tally.measures, frame.kind, frame.data, self.task.limits.counters)
            case b"error":
                self.ending.call, self.ending.error = frame.number, frame.data
            case _:
                self.ending.call, self.advanced = frame.number, True
                self._take_marks(frame.data)
                self.tally.under_way = self.unfinished[0].volume.first(frame.number)
                if frame.kind == b"done":
                    self._finish_block(frame.number)

    def _take_pairs(self, data: bytes, count: int, line: int = 0) -> None:
        if rule := pairs.broken_rule(data, count, self.task.program.role, self.task.limits.line_bytes):
            self.ending.broken_rule, self.ending.pair_line = rule, line
            self.ending.pair = pairs.shown(data) if count == 1 else pairs.suspect(data, self.task.program.role)
            return
        self.sink(data, count)
        self.tally.output += Volume(count, len(data))
        if self.tally.trace:
            self.tally.trace.output.append(data)

    def _take_marks(self, data: bytes) -> None:
        if trace := self.tally.trace:
            most = 1 + self.tally.calls + self.unfinished[0].volume.records
            marks = data.split(maxsplit=most)
            if len(trace.marks) + len(marks) > most or not all(m.isdigit() and len(m) < 12 for m in marks):
                raise Garbled
            trace.marks += map(int, marks)

    def _finish_block(self, calls: int) -> None:
        block = self.unfinished.popleft()
        self.tally.input, self.tally.under_way = self.tally.input + block.volume, Volume()
        self.tally.calls += min(calls, block.volume.records)
        if self.tally.trace and block.kind is Kind.BEGIN:
            self.tally.trace.marks.append(self.tally.output.records)
        self.ending.finished = block.kind is Kind.END or self.ending.blocks_done == self.careful_block
        self.ending.blocks_done += 1
        self.ending.call = 0


def _pipe(stack: contextlib.ExitStack) -> tuple[BinaryIO, BinaryIO]:
    source, sink = os.pipe()
    if sys.platform == "linux":
        with contextlib.suppress(PermissionError):  # the user's share of pipe memory is used up
            fcntl.fcntl(sink, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return stack.enter_context(os.fdopen(source, "rb", 0)), stack.enter_context(os.fdopen(sink, "wb", 0))


def _read(fd: int) -> bytes:
    try:
        return os.read(fd, PIPE_BYTES)
    except BlockingIOError:
        return b""

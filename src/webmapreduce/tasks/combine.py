"""Run a combiner over a map task's output, in bounded, sorted batches."""

import dataclasses
from collections import Counter
from collections.abc import Iterator

from webmapreduce.model.errors import Failure, LimitError, ProgramError
from webmapreduce.model.job import Role, SortOrder
from webmapreduce.model.report import Volume
from webmapreduce.model.units import KIB, MIB, quoted, time_text
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.tasks.groups import reducer_blocks
from webmapreduce.tasks.order import to_records
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.runner import run_task
from webmapreduce.tasks.session import Sink
from webmapreduce.tasks.task import Program, Tally, Task

# A batch ends at either of these. It is looked at after each step of the mapper's output.
BATCH_BYTES, BATCH_DISTINCT_PAIRS = 16 * MIB, 250_000
STEP_BYTES = CHUNK_BYTES = 128 * KIB


class Combiner:
    """Stands between a mapper and its sink. Batches end at fixed offsets, so that runs repeat exactly.

    A test deals each key's values into two uneven batches, as a large job would. A combiner that is only
    right when it sees all of them then shows its fault.
    """

    def __init__(
        self, program: Program, task: Task, sandbox: Sandbox, tally: Tally, order: SortOrder, sink: Sink
    ) -> None:
        self.program, self.task, self.sandbox, self.tally, self.order, self.sink = (
            program,
            task,
            sandbox,
            tally,
            order,
            sink,
        )
        self.batch: Counter[bytes] = Counter()
        self.size = self.step = 0
        self.cpu_seconds = 0.0
        tally.combined = Volume()

    def write(self, pairs: bytes, count: int) -> None:
        while pairs:
            end = pairs.find(b"\n", STEP_BYTES - self.step) + 1 or len(pairs)
            self.batch.update(pairs[:end].split(b"\n")[:-1])
            self.size, self.step, pairs = self.size + end, self.step + end, pairs[end:]
            if self.step > STEP_BYTES:
                self.step = 0
                if self.size > BATCH_BYTES or len(self.batch) > BATCH_DISTINCT_PAIRS:
                    self.flush()

    def flush(self) -> None:
        batch, self.batch, self.size = self.batch, Counter(), 0
        if self.task.test:
            firsts = {pair.partition(b"\r")[0]: pair for pair in reversed(batch)}
            self._combine(Counter(firsts.values()))
            batch -= Counter(firsts.values())
        self._combine(batch)

    def _combine(self, batch: Counter[bytes]) -> None:
        if not batch:
            return
        records = to_records(b"\n".join([*batch, b""]), self.order).split(b"\n")
        lines = sorted(map(b"%b\t%d\n".__mod__, zip(records, batch.values(), strict=False)))
        keys = {pair.partition(b"\r")[0] for pair in batch}

        def blocks() -> Iterator[Block]:
            return reducer_blocks(_chunks(lines), self.order, counted=True)

        def sink(pairs: bytes, count: int) -> None:
            if strays := set(pairs.replace(b"\r", b"\n").split(b"\n")[:-1:2]) - keys:
                message = f"The combiner emitted the key {quoted(min(strays))}, which it was not given."
                raise ProgramError(Failure(message, Role.COMBINER, hint="A combiner must keep its key."))
            self.sink(pairs, count)

        task = dataclasses.replace(self.task, program=self.program, blocks=blocks, spool_bytes=2 * sum(map(len, lines)))
        own = Tally(self.tally.log, measures=self.tally.measures)
        run_task(task, self.sandbox, own, sink)
        self.tally.combined = (self.tally.combined or Volume()) + own.output
        self.tally.cpu_seconds += own.cpu_seconds
        self.cpu_seconds += own.cpu_seconds
        if task.test and self.cpu_seconds > task.limits.test_seconds:
            limit = time_text(task.limits.test_seconds)
            raise LimitError(
                Failure(f"The combiner passed the limit of {limit} of CPU time for a test job.", Role.COMBINER)
            )


def _chunks(lines: list[bytes]) -> Iterator[bytes]:
    data, start = b"".join(lines), 0
    while start < len(data):
        end = data.find(b"\n", start + CHUNK_BYTES) + 1 or len(data)
        yield data[start:end]
        start = end

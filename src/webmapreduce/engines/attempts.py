"""Run a job's tasks: each in a slot, within the job's limits, and once more if it dies through no fault of its own."""

import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines.ledger import Ledger
from webmapreduce.model.errors import HostError, Killed
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.tasks.combine import Combiner
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.runner import run_task
from webmapreduce.tasks.session import Sink
from webmapreduce.tasks.task import Program, Tally, Task


@dataclass(frozen=True)
class Attempts:
    job: JobSpec
    programs: dict[Role, Program]
    ledger: Ledger
    sandbox: Sandbox
    scratch: Path
    stop: threading.Event
    slot: Callable[[], AbstractContextManager[None]] = nullcontext
    most: int = 2

    def run(
        self,
        role: Role,
        blocks: Callable[[int], Iterable[Block]],
        writer: Callable[[int], AbstractContextManager[Sink]],
        spool_bytes: int,
        number: int,
    ) -> None:
        """`blocks` and `writer` take the task's number, and start afresh for each attempt."""
        job, ledger = self.job, self.ledger
        task = Task(
            self.programs[role], lambda: blocks(number), job.limits, job.test, self.scratch, spool_bytes, self.stop
        )
        with self.slot():
            started = ledger.seconds()
            for attempt in range(1, self.most + 1):
                try:
                    tally = ledger.open(number)
                    with writer(number) as write:
                        self._attempt(task, tally, write)
                except Exception as error:
                    if isinstance(error, HostError) and attempt < self.most:
                        continue
                    ledger.close(number, started, attempt, succeeded=False, failed=not isinstance(error, Killed))
                    raise
                ledger.close(number, started, attempt, succeeded=True, failed=False)
                return

    def _attempt(self, task: Task, tally: Tally, write: Sink) -> None:
        role = task.program.role
        if role is not Role.MAPPER or Role.COMBINER not in self.programs:
            run_task(task, self.sandbox, tally, self._limited(role, write))
            return
        program, sink = self.programs[Role.COMBINER], self._limited(Role.COMBINER, write)
        combiner = Combiner(program, task, self.sandbox, tally, self.job.sort, sink)
        if tally.trace:  # which holds all that the mapper emits, so the combiner need not run on the mapper's clock
            run_task(task, self.sandbox, tally, self._limited(role, lambda pairs, count: None))
            for pairs in tally.trace.output:
                combiner.write(pairs, pairs.count(b"\n"))
        else:  # only what the combiner leaves takes up the disk
            run_task(task, self.sandbox, tally, combiner.write)
        combiner.flush()

    def _limited(self, role: Role, write: Sink) -> Sink:
        def sink(pairs: bytes, count: int) -> None:
            self.ledger.emit(role, len(pairs))
            write(pairs, count)

        return sink

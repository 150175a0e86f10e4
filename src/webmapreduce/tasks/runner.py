"""Run a task to its end, and on a failure find out which record caused it."""

import signal
import time

from webmapreduce.model.errors import HostError
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.command import Verdict
from webmapreduce.tasks.diagnosis import diagnose
from webmapreduce.tasks.session import Ending, Session, Sink
from webmapreduce.tasks.task import Log, Tally, Task

# In a rerun after a time-out, a record that takes this share of the limit is the one to blame.
STUCK_SHARE = 0.1
# A rerun may take this much longer than the first run.
RERUN_FACTOR, RERUN_SECONDS = 1.25, 4


def run_task(task: Task, sandbox: Sandbox, tally: Tally, sink: Sink) -> None:
    """Raises HostError if another attempt may succeed, and another WmrError if none would."""
    cpu_seconds = task.limits.test_seconds if task.test else task.limits.stall_seconds
    began = time.monotonic()
    ending = Session(task, tally, sink).run(sandbox, cpu_seconds, renewed=not task.test)
    if ending.finished:
        return
    if ending.exit.fault:
        raise HostError(f"The sandbox could not run the {task.program.role}: {ending.exit.fault}.")
    if not ending.over and not ending.exit.verdict and -ending.exit.code in (signal.SIGKILL, signal.SIGTERM):
        raise HostError(f"The {task.program.role} was ended from outside, perhaps because memory ran short.")
    deadline = time.monotonic() + (time.monotonic() - began) * RERUN_FACTOR + RERUN_SECONDS
    located = ending if ending.error is not None else _rerun(task, sandbox, ending, cpu_seconds, deadline)
    raise diagnose(task, ending, located, printed_much=tally.log.cut)


def _rerun(task: Task, sandbox: Sandbox, first: Ending, cpu_seconds: float, deadline: float) -> Ending | None:
    """Run again from the start, for the same state, but call by call through the block that failed."""
    if first.exit.verdict in (Verdict.CPU, Verdict.CLOCK):
        cpu_seconds = max(1, cpu_seconds * STUCK_SHARE)
    session = Session(task, Tally(Log(0)), lambda pairs, count: None, careful_block=first.blocks_done)
    second = session.run(sandbox, cpu_seconds, renewed=True, deadline=deadline)
    same = second.blocks_done == first.blocks_done and second.verdict == first.verdict
    return second if same and not second.given_up and bool(second.broken_rule) == bool(first.broken_rule) else None

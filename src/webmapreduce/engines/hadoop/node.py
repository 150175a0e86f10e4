"""One task, on a node of the cluster. Hadoop Streaming starts it, through start.py, in a container's folder."""

import contextlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from webmapreduce.engines import keys
from webmapreduce.engines.attempts import Attempts
from webmapreduce.engines.hadoop.feed import Feed, MapInput, ReduceInput, Unreadable
from webmapreduce.engines.hadoop.plan import MARK, PLAN, Plan, Report, keys_to_each_reducer
from webmapreduce.engines.hadoop.shuffle import CountingWriter
from webmapreduce.engines.hadoop.unpack import programs_in
from webmapreduce.engines.ledger import Ledger
from webmapreduce.model.errors import HostError, WmrError
from webmapreduce.model.job import Role
from webmapreduce.model.report import Phase
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.tasks.groups import reducer_blocks
from webmapreduce.tasks.pairs import to_lines
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.session import Sink

PUT_SECONDS = 120
GRACE_SECONDS = 600  # the nodes' clocks may differ


def main(bundle: Path, phase: Phase) -> Literal["succeeded", "reported", "unreported"]:
    plan: Plan = pickle.loads((bundle / PLAN).read_bytes())
    with Sandbox(for_owner=plan.for_owner) as sandbox, tempfile.TemporaryFile(dir=".") as copy:
        task = NodeTask(plan, bundle, sandbox, Feed(sys.stdin.buffer, copy), phase)
        try:
            {Phase.MAP: task.map, Phase.REDUCE: task.reduce}[phase]()
            task.output.flush()
            return "succeeded"
        except Unreadable as error:
            report = replace(task.report(), unreadable=error.args[0])
        except WmrError as error:
            report = replace(task.report(), failure=error.failure)
        except OSError as error:
            failure = HostError(f"A node of the cluster could not write its files: {error.strerror}.").failure
            report = replace(task.report(), failure=failure)
    print(report.failure or "The input cannot be read.", file=sys.stderr)
    try:
        _put(plan.failures, b"\n".join([*task.received, report.line()]))
    except (OSError, subprocess.SubprocessError):
        return "unreported"
    return "reported"


class NodeTask:
    def __init__(self, plan: Plan, bundle: Path, sandbox: Sandbox, feed: Feed, phase: Phase) -> None:
        self.plan, self.job, self.bundle, self.sandbox, self.feed = plan, plan.job, bundle, sandbox, feed
        self.output = sys.stdout.buffer
        self.ledger = Ledger(self.job)
        self.ledger.begin_at(plan.began)
        self.ledger.phase = phase
        self.received: Iterable[bytes] = ()

    def map(self) -> None:
        given = MapInput(self.plan, self.feed)
        if self.job.reducer is None:
            self.run(Role.MAPPER, given.task, given.blocks, self.write_lines)
            self.write_reports([self.report().line()])
            return
        writer = CountingWriter(self.output, self.job.sort)
        self.run(Role.MAPPER, given.task, given.blocks, writer.write)
        writer.flush()
        # The first reducer passes the report on. The others need a record too, or Streaming drops what they emit.
        first, *others = keys_to_each_reducer(self.job.reduces)
        report = replace(self.report(), heavy_keys=keys.heavy_keys([writer.sample], self.job.sort))
        self.output.write(b"%b\t%b\t1\n" % (first, report.line()))
        self.output.writelines(b"%b\t\t1\n" % key for key in others)

    def reduce(self) -> None:
        given = ReduceInput(self.feed)
        self.received = given.reports
        number = int(os.environ["mapreduce_task_partition"])
        self.run(
            Role.REDUCER, number, lambda: reducer_blocks(given.records(), self.job.sort, counted=True), self.write_lines
        )
        self.write_reports([*given.reports, self.report().line()])

    def run(self, role: Role, number: int, blocks: Callable[[], Iterable[Block]], sink: Sink) -> None:
        """What has gone down the pipe cannot be taken back, so a second attempt is Hadoop's to make."""
        limits, stop = self.job.limits, threading.Event()
        # The job is stopped at its time limit by whoever submitted it. This is in case they have gone.
        timer = threading.Timer(limits.job_seconds + GRACE_SECONDS - self.ledger.seconds(), stop.set)
        timer.daemon = True
        timer.start()
        spool_bytes = min(
            2 * limits.intermediate_bytes, max(MIB, shutil.disk_usage(".").free - limits.disk_reserve_bytes)
        )
        programs = programs_in(self.bundle, self.plan)
        attempts = Attempts(self.job, programs, self.ledger, self.sandbox, Path.cwd(), stop, most=1)
        attempts.run(
            role,
            lambda _: blocks(),
            lambda _: contextlib.nullcontext(sink),
            spool_bytes * (role is Role.REDUCER),
            number,
        )

    def write_lines(self, pairs: bytes, count: int) -> None:
        self.output.write(to_lines(pairs))

    def write_reports(self, lines: Iterable[bytes]) -> None:
        self.output.writelines(b"%b\t%b\n" % (MARK, line) for line in lines if line)

    def report(self) -> Report:
        result = self.ledger.result(None)
        attempt = int(os.environ["mapreduce_task_attempt_id"].rpartition("_")[2])
        return Report(
            next((replace(task, attempts=attempt % 1000 + 1) for task in result.tasks), None), result.measures
        )


def _put(folder: str, data: bytes) -> None:
    """With the container's own Java, classes and credentials."""
    java = str(Path(os.environ.get("JAVA_HOME", "/usr"), "bin/java"))
    shell = [java, "-Xmx128m", "-XX:TieredStopAtLevel=1", "org.apache.hadoop.fs.FsShell", "-conf", "job.xml"]
    target = f"{folder}/{os.environ['mapreduce_task_attempt_id']}.json"
    subprocess.run([*shell, "-put", "-f", "-", target], input=data, stdout=sys.stderr, timeout=PUT_SECONDS, check=True)

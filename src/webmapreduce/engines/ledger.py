"""A running job's accounts: what its tasks have done, and how much they may still emit."""

import threading
import time
from dataclasses import replace

from webmapreduce.model.errors import Failure, HostError, LimitError
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.model.limits import Limits
from webmapreduce.model.report import Application, JobResult, Measures, Phase, Progress, TaskReport, Trace, Volume
from webmapreduce.model.units import size_text, time_text
from webmapreduce.tasks import measures
from webmapreduce.tasks.task import Log, Tally

# Each task's log is limited, and a phase keeps this many full ones, so that 1,000 tasks keep no more.
LOGS_KEPT = 2


class Ledger:
    def __init__(self, job: JobSpec) -> None:
        self._job = job
        self._began, self._forgiven = time.monotonic(), 0.0
        self._tallies: dict[Phase, dict[int, Tally]] = {Phase.MAP: {}, Phase.REDUCE: {}}
        self._emitted = dict.fromkeys(Role, 0)
        self._logged = dict.fromkeys(self._tallies, 0)
        self._lock = threading.Lock()
        self._reports: list[TaskReport] = []
        self._measures = Measures()
        self.notes: list[str] = []
        self.heavy_keys: dict[str, float] = {}
        self.phase = Phase.PREPARE
        self.input_bytes = 0
        self.shuffled = 0.0
        self.reported: Progress | None = None  # by a cluster, where the tasks are out of sight

    def seconds(self) -> float:
        return time.monotonic() - self._began

    def begin_at(self, began: float, *, forgiven: bool = False) -> None:
        """For a job that another process began, at that time of day. Time that is `forgiven` is not limited."""
        self._began = time.monotonic() - (time.time() - began)
        self._forgiven = self.seconds() if forgiven else 0

    def check_time(self) -> None:
        check_time(self.seconds() - self._forgiven, self._job.limits, self.reported or Progress())

    @property
    def application(self) -> Application | None:
        return self.reported.application if self.reported else None

    def open(self, number: int) -> Tally:
        """Start an attempt at a task of the current phase, in place of any earlier one."""
        tally = Tally(Log(self._job.limits.task_log_bytes), Trace() if self._job.test else None)
        with self._lock:
            if earlier := self._tallies[self.phase].get(number):
                self._emitted[Role.MAPPER if self.phase is Phase.MAP else Role.REDUCER] -= earlier.output.size
                self._emitted[Role.COMBINER] -= (earlier.combined or Volume()).size
            self._tallies[self.phase][number] = tally
        return tally

    def emit(self, role: Role, size: int) -> None:
        limits = self._job.limits
        is_output = role is Role.REDUCER or self._job.reducer is None
        names = ["output_bytes" if is_output else "intermediate_bytes"] + ["test_emit_bytes"] * self._job.test
        most, name = min((getattr(limits, name), name) for name in names)
        with self._lock:
            self._emitted[role] += size
        if self._emitted[role] > most:
            kind = "test job" if self._job.test else "job"
            message = f"The {role} emitted more than this {kind}'s limit of {size_text(most)}."
            raise LimitError(Failure(message, role, hint="Look for a loop that emits for ever.", limit=name))

    def close(self, number: int, started: float, attempts: int, *, succeeded: bool, failed: bool) -> None:
        """A task that did neither was stopped."""
        tally = self._tallies[self.phase][number]
        log, tally.log = str(tally.log), Log(0)
        times = (started, self.seconds(), tally.cpu_seconds)
        work = (tally.input, tally.output, tally.calls)
        report = TaskReport(self.phase, number, *times, *work, attempts, succeeded, log, tally.combined)
        self.enter(report, tally.measures, failed=failed)

    def enter(self, report: TaskReport, measured: Measures, *, failed: bool) -> None:
        with self._lock:
            if report.log and not failed and self._logged[report.phase] >= LOGS_KEPT * self._job.limits.task_log_bytes:
                report = replace(report, log="[not kept: other tasks have filled this job's log]\n")
            self._logged[report.phase] += len(report.log)
            self._reports.append(report)
            if report.succeeded:
                measures.add(self._measures, measured, self._job.limits.counters)

    def progress(self) -> Progress:
        if self.reported:
            return self.reported
        with self._lock:
            maps, reduces = (list(tallies.values()) for tallies in self._tallies.values())
        mapped = sum((tally.input + tally.under_way).size for tally in maps) / max(1, self.input_bytes)
        reduced = sum((t.input + t.under_way).records for t in reduces) / max(
            1, sum((t.combined or t.output).records for t in maps)
        )
        mapping = self.phase in (Phase.PREPARE, Phase.MAP)
        return Progress(self.phase, min(1, mapped) if mapping else 1, self.shuffled, min(1, reduced))

    def result(self, failure: Failure | None) -> JobResult:
        tasks = tuple(sorted(self._reports, key=lambda task: (task.phase, task.number)))
        traces = {phase: t.trace for phase, tallies in self._tallies.items() for t in tallies.values() if t.trace}
        findings = tuple(self.notes), self.heavy_keys, traces, self._measures
        return JobResult(self.seconds(), tasks, failure, *findings, self.application)


def check_time(seconds: float, limits: Limits, progress: Progress) -> None:
    if seconds > limits.job_seconds:
        message = f"The job passed its time limit of {time_text(limits.job_seconds)}"
        if progress.phase is Phase.QUEUE:
            raise HostError(f"{message} while it waited for its turn on the cluster.")
        raise LimitError(Failure(f"{message}.", limit="job_seconds"))

"""Bring back from HDFS what a job's tasks have made: its parts, or the reason why there are none."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from webmapreduce.engines import keys
from webmapreduce.engines.hadoop.inputs import Layout
from webmapreduce.engines.hadoop.plan import MARK, Report
from webmapreduce.engines.output import part_name
from webmapreduce.engines.workshop import Bench
from webmapreduce.model.errors import WmrError
from webmapreduce.model.job import Role
from webmapreduce.model.report import Phase
from webmapreduce.storage.disk import Disk
from webmapreduce.storage.locations import AnyPath, RemotePath
from webmapreduce.storage.paging import parts_in, whole_lines
from webmapreduce.storage.text import read_file

REPORT_LINE = re.compile(MARK + rb"\t(.*)\n")
HASHED = "Hadoop shares keys among the reduce tasks by their hash. Each part is in order, but the whole output is not."


@dataclass(frozen=True)
class Results:
    bench: Bench
    layout: Layout

    def collect(self, output: RemotePath) -> None:
        bench = self.bench
        disk = Disk(bench.parts, bench.job.limits.disk_reserve_bytes)
        fetched = bench.crew.map(lambda part: self._fetch(part, disk), parts_in(output))
        reports = [report for each in fetched for report in each]
        self._enter(reports)
        weights: Counter[str] = Counter()
        for report in reports:
            if (task := report.task) and task.phase is Phase.MAP and bench.job.reducer is not None:
                shuffled = task.combined or task.output
                bench.ledger.emit(Role.COMBINER if task.combined else Role.MAPPER, shuffled.size)
                weights.update({key: round(share * shuffled.size) for key, share in report.heavy_keys.items()})
        bench.ledger.heavy_keys = keys.heaviest(weights, bench.ledger.result(None).counters.reduce_input_bytes)
        bench.ledger.notes += [HASHED] * (bench.job.reducer is not None and bench.job.reduces > 1)

    def _fetch(self, part: AnyPath, disk: Disk) -> list[Report]:
        """A part ends with the report of the task that wrote it, which gives it its name."""
        bench = self.bench
        reports: list[Report] = []
        role = Role.MAPPER if bench.job.reducer is None else Role.REDUCER
        with (bench.parts / part.name).open("wb") as file:
            for block in whole_lines([part]):
                if MARK in block:
                    reports += map(Report.loaded, REPORT_LINE.findall(block))
                    block = REPORT_LINE.sub(b"", block)
                bench.crew.check()
                bench.ledger.emit(role, len(block))
                disk.claim(len(block))
                file.write(block)
        writer = reports[-1].task
        assert writer
        (bench.parts / part.name).rename(bench.parts / part_name(writer.number, writer.phase))
        return reports

    def error_in(self, reports: list[Report]) -> WmrError:
        """From what a failed task left: the reports that it had been sent, and then its own."""
        self._enter(reports)
        own = reports[-1]
        if own.unreadable is not None:
            self.read_again(own.unreadable)
        assert own.failure

        def true_line(found: re.Match[str]) -> str:
            return f"line {self.layout.pieces[int(found[1])].line_number(int(found[2]))} "

        record = own.failure.record
        return WmrError(
            replace(own.failure, record=self.bench.crew.do(lambda: re.sub(r"^line (\d+)\+(\d+) ", true_line, record)))
        )

    def read_again(self, number: int) -> None:
        """Raises what is wrong with a piece that Hadoop read in place."""
        piece, line_bytes = self.layout.pieces[number], self.bench.job.limits.line_bytes
        blocks = read_file(piece.file, line_bytes) if piece.file.location.endswith(".gz") else piece.read(line_bytes)
        self.bench.crew.do(lambda: all(not self.bench.crew.stop.is_set() for _ in blocks))

    def _enter(self, reports: list[Report]) -> None:
        for report in reports:
            if report.task:
                self.bench.ledger.enter(report.task, report.measures, failed=not report.task.succeeded)


def failed_tasks(folder: RemotePath) -> list[list[Report]]:
    files = sorted(path for path in folder.iterdir() if path.name.endswith(".json"))
    return [[Report.loaded(line) for line in path.read_bytes().split(b"\n") if line] for path in files]

"""A job's way through Hadoop: build here, stage, submit, follow, and bring the parts back."""

import contextlib
import hashlib
import logging
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from webmapreduce.engines import Watch
from webmapreduce.engines.hadoop import bundle
from webmapreduce.engines.hadoop.follower import Follower
from webmapreduce.engines.hadoop.inputs import lay_out
from webmapreduce.engines.hadoop.options import streaming_arguments
from webmapreduce.engines.hadoop.plan import RUNNING, Plan
from webmapreduce.engines.hadoop.results import Results
from webmapreduce.engines.hadoop.workplace import Ticket, Workplace
from webmapreduce.engines.workshop import Bench, Workshop
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.machine import slot_count
from webmapreduce.model.errors import Abandoned, HostError, WmrError
from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import JobResult
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import Settings
from webmapreduce.storage.locations import chunks_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class HadoopEngine:
    sandbox: Sandbox
    scratch: Path
    settings: Settings
    for_site: bool = False

    def run(self, job: JobSpec, output: Path, watch: Watch) -> JobResult:
        workshop = Workshop(self.sandbox, self.scratch, catalogue_of(self.settings), slot_count(self.settings))
        return workshop.run(job, output, watch, lambda bench: HadoopJob(bench, self).run())


class HadoopJob:
    def __init__(self, bench: Bench, engine: HadoopEngine) -> None:
        identity = bench.job.identity or f"run-{os.urandom(6).hex()}"
        self.place = Workplace.of(identity, engine.settings, own=not engine.for_site)
        self.programs, self.side_files = bench.build(), bench.side_files()
        self.bench, self.job, self.ledger, self.crew, self.engine = bench, bench.job, bench.ledger, bench.crew, engine
        self.layout = lay_out(bench, self.place.hadoop.hdfs_host)
        self.results = Results(bench, self.layout)
        self.follower: Follower | None = None

    def run(self) -> None:
        with self.tidying():
            ticket, resumed = self.ticket()
            follower = self.follower = Follower(self.place, ticket.tag, self.results)
            if not resumed or not follower.is_submitted():
                place, settings = self.place, self.engine.settings
                arguments = streaming_arguments(
                    self.job, self.layout, str(place.folder), ticket.tag, place.hadoop, settings
                )
                with place.yarn.submit(arguments, self.bench.folder / "client.log") as submission:
                    follower.with_client(submission)
            follower.to_the_end()
            self.results.collect(self.place.folder / "output")

    def ticket(self) -> tuple[Ticket, bool]:
        """The one that an earlier process left for this same job, or else a new one, with all that it needs staged."""
        job = self.job
        inputs = [
            (file.name, file.size, file.header) for files in (job.inputs, *job.side_files.values()) for file in files
        ]
        settings = job.language, job.sources, job.params, job.sort, job.maps, job.reduces
        work = hashlib.sha256(ascii((settings, inputs)).encode()).hexdigest()
        ticket = self.crew.do(self.place.ticket)
        if ticket and ticket.work == work:
            # The wait for a worker is not the job's own time, if the job ended meanwhile.
            self.ledger.begin_at(ticket.began, forgiven=self.crew.do(self.place.succeeded))
            return ticket, True
        self.crew.do(self.place.abandon)
        new = Ticket(f"wmr-{self.place.folder.name}-{os.urandom(3).hex()}", work, time.time() - self.ledger.seconds())
        self.crew.do(self.place.open)
        self.crew.map(self.stage, self.layout.staged)
        self.crew.do(lambda: self.send_bundle(new))
        return new, False

    def stage(self, task: int) -> None:
        def checked() -> Iterator[bytes]:
            for chunk in self.layout.pack(task, self.job.limits.line_bytes):
                self.crew.check()
                yield chunk

        self.place.write(f"input/{task}.gz", checked())

    def send_bundle(self, ticket: Ticket) -> None:
        language, path = self.bench.language, self.bench.folder / "bundle.tar"
        plan = Plan(
            replace(self.job, inputs=(), side_files=dict.fromkeys(self.side_files, ())),
            self.programs,
            {name: getattr(language, name) for name in RUNNING},
            bundle.places_in_bundle(language),
            bundle.tool_places(language),
            self.layout.stretches,
            self.layout.in_place,
            str(self.place.folder / "failures"),
            ticket.began,
            for_owner=not self.engine.for_site and self.place.hadoop.own,
        )
        bundle.write_bundle(path, plan, language, self.side_files)
        self.place.write(path.name, chunks_of(path))
        self.place.issue(ticket)

    @contextlib.contextmanager
    def tidying(self) -> Iterator[None]:
        """However this process leaves the job, it is stopped and its folder goes, unless another has taken it over."""
        try:
            yield
        except Abandoned:
            raise
        except BaseException as error:
            self.tidy()
            if isinstance(error, OSError) and str(error.filename).startswith(self.place.folder.path):
                raise HostError(f"The folder {self.place.folder} cannot be used: {error.strerror}.") from error
            raise
        if not self.job.identity:  # whoever gave it one removes the folder, when the output is safe
            self.tidy()

    def tidy(self) -> None:
        try:
            if self.follower and self.follower.ended:
                self.place.folder.remove()
            else:
                self.place.abandon(self.ledger.application)
        except (WmrError, OSError) as error:
            logger.info("%s is left on the cluster: %s", self.place.folder, error)

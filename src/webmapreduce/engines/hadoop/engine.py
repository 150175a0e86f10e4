"""A job's way through Hadoop: build here, stage, submit, follow, and bring the parts back."""

import contextlib
import hashlib
import logging
import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from webmapreduce.engines import Watch
from webmapreduce.engines.hadoop import bundle
from webmapreduce.engines.hadoop.inputs import lay_out
from webmapreduce.engines.hadoop.options import streaming_arguments
from webmapreduce.engines.hadoop.plan import Plan, Report
from webmapreduce.engines.hadoop.results import Results, failed_tasks
from webmapreduce.engines.hadoop.start import TOO_OLD
from webmapreduce.engines.hadoop.workplace import Ticket, Workplace
from webmapreduce.engines.hadoop.yarn import Sighting, refusal
from webmapreduce.engines.local.slots import slot_count
from webmapreduce.engines.workshop import Bench, Workshop
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import Abandoned, HostError, Killed, WmrError
from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import JobResult
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import Settings
from webmapreduce.storage.locations import chunks_of

POLL_SECONDS = 0.1
ASK_SECONDS = 5  # to ask YARN starts a JVM
SILENT_SECONDS = 120
NO_PYTHON = (
    "The cluster's nodes need Python 3.11 or later. If it is not their python3, name it in the setting hadoop_python."
)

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
        self.over = False  # nothing of it runs on the cluster any more

    def run(self) -> None:
        with self.tidying():
            ticket, resumed = self.ticket()
            printed = ""
            if not resumed or not (self.done() or self.crew.do(lambda: self.place.yarn.find(ticket.tag))):
                printed = self.submit(ticket)
            self.follow(ticket, printed)
            self.results.collect(self.place.folder / "output")

    def ticket(self) -> tuple[Ticket, bool]:
        """The one that an earlier process left for this same job, or else a new one, with all that it needs staged."""
        job = self.job
        sizes = [(file.name, file.size) for files in (job.inputs, *job.side_files.values()) for file in files]
        work = hashlib.sha256(
            ascii((job.sources, job.params, job.sort, job.maps, job.reduces, sizes)).encode()
        ).hexdigest()
        ticket = self.crew.do(self.place.ticket)
        if ticket and ticket.work == work:
            self.ledger.begin_at(ticket.began)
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
            replace(language),  # without what it has worked out about this machine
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

    def submit(self, ticket: Ticket) -> str:
        """Returns what the client printed, when the job is done or the client has gone."""
        place = self.place
        arguments = streaming_arguments(
            self.job, self.layout, str(place.folder), ticket.tag, place.hadoop, self.engine.settings
        )
        with place.yarn.submit(arguments, self.bench.folder / "client.log") as submission:
            self.wait(lambda: self.seen(submission.look()).ended)
        return submission.printed

    def follow(self, ticket: Ticket, printed: str) -> None:
        """Without a client of its own, a job is known by asking YARN now and then."""
        heard = time.monotonic()
        while not self.crew.do(self.done):
            try:
                found = self.crew.do(lambda: self.place.yarn.find(ticket.tag))
            except HostError:
                if time.monotonic() > heard + SILENT_SECONDS or not self.ledger.application:
                    raise
            else:
                heard = time.monotonic()
                if (not found or self.seen(found).ended) and not self.crew.do(self.done):
                    self.over = True
                    raise self.why_it_failed(printed)
            until = time.monotonic() + ASK_SECONDS
            self.wait(lambda: time.monotonic() > until)  # noqa: B023

    def wait(self, enough: Callable[[], bool]) -> None:
        """Until then, or until the job is done. A program's failure is raised as soon as its task has told of it."""

        def poll() -> None:
            while not enough() and not self.done() and not self.failures(ours=False):
                if self.crew.stop.wait(POLL_SECONDS):
                    raise Killed

        self.crew.do(poll)
        if failed := self.crew.do(lambda: self.failures(ours=False)):
            raise self.results.error_in(failed[0])

    def done(self) -> bool:
        self.over = self.over or (self.place.folder / "output/_SUCCESS").exists()
        return self.over

    def failures(self, *, ours: bool) -> list[list[Report]]:
        failed = failed_tasks(self.place.folder / "failures")
        return [reports for reports in failed if bool(reports[-1].failure and reports[-1].failure.ours) == ours]

    def seen(self, sighting: Sighting) -> Sighting:
        """The client knows more of the application's pages than a later question does."""
        application = self.ledger.application or sighting.progress.application
        self.ledger.reported = replace(sighting.progress, application=application)
        return sighting

    def why_it_failed(self, printed: str) -> WmrError:
        if failed := self.failures(ours=False) or self.failures(ours=True):
            return self.results.error_in(failed[0])
        if not (application := self.ledger.application):
            return refusal(printed)
        for (path, _), number in self.layout.in_place.items():
            if path.endswith(".gz"):  # Hadoop itself unpacks it, so no task of ours would see that it is damaged
                self.results.read_again(number)
        why = ""
        with contextlib.suppress(HostError):
            why = self.crew.do(lambda: self.place.yarn.why_it_ended(application))
        if re.search(f"Cannot run program|subprocess failed with code {TOO_OLD}", printed):
            return HostError(NO_PYTHON)
        return HostError(
            f"The cluster ended the job, through no fault of your program. {why or 'YARN no longer knows it.'}"
        )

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
        self.tidy()

    def tidy(self) -> None:
        try:
            if not self.over and self.ledger.application:
                self.place.kill(self.ledger.application)
            self.place.folder.remove() if self.over or self.ledger.application else self.place.abandon()
        except (WmrError, OSError) as error:
            logger.info("%s is left on the cluster: %s", self.place.folder, error)

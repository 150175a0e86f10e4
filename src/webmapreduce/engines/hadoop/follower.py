"""Follow a job on the cluster until it has succeeded, or raise the reason why it has not."""

import contextlib
import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from webmapreduce.engines.hadoop.plan import Report
from webmapreduce.engines.hadoop.results import Results, failed_tasks
from webmapreduce.engines.hadoop.start import TOO_OLD, UNREPORTED
from webmapreduce.engines.hadoop.workplace import Workplace
from webmapreduce.engines.hadoop.yarn import Sighting, Submission, refusal
from webmapreduce.model.errors import HostError, WmrError

# The pause between looks at HDFS grows with the job's age.
SHORTEST_PAUSE, LONGEST_PAUSE, PAUSE_SHARE = 0.1, 2, 0.005
ASK_SECONDS = 5  # to ask YARN starts a JVM
PATIENCE_SECONDS = 120  # with HDFS or YARN, once the job is under way
NO_PYTHON = (
    "The cluster's nodes need Python 3.11 or later. If it is not their python3, name it in the setting hadoop_python."
)

Answer = TypeVar("Answer")


class Follower:
    def __init__(self, place: Workplace, tag: str, results: Results) -> None:
        self.place, self.tag, self.results = place, tag, results
        self.crew, self.ledger = results.bench.crew, results.bench.ledger
        self.printed = ""
        self.ended = False  # nothing of the job runs any more

    def is_submitted(self) -> bool:
        return self.crew.do(lambda: self.place.succeeded() or bool(self.place.yarn.find(self.tag)))

    def with_client(self, submission: Submission) -> None:
        """Until the job is done, or the client has gone."""
        self.wait(lambda: self.seen(submission.look()).ended)
        self.printed = submission.printed

    def to_the_end(self) -> None:
        """Without a client, a job is known by asking YARN now and then."""
        while not self.ask(self.place.succeeded):
            found = self.ask(lambda: self.place.yarn.find(self.tag))
            if (not found or self.seen(found).ended) and not self.ask(self.place.succeeded):
                self.ended = True
                raise self.why_it_failed()
            self.wait_for(ASK_SECONDS)
        self.ended = True

    def wait_for(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > until)

    def wait(self, enough: Callable[[], bool]) -> None:
        """Until then, or until the job is done. A program's failure is raised as soon as its task has told of it."""
        while True:
            over = enough() or self.ask(self.place.succeeded)
            if failed := self.ask(lambda: self.failures(ours=False)):
                raise self.results.error_in(failed[0])
            if over:
                return
            self.crew.rest(min(LONGEST_PAUSE, max(SHORTEST_PAUSE, PAUSE_SHARE * self.ledger.seconds())))

    def ask(self, question: Callable[[], Answer]) -> Answer:
        """A job outlives a restart of the NameNode or the ResourceManager, so the questions about it do too."""
        give_up = time.monotonic() + PATIENCE_SECONDS

        def patiently() -> Answer:
            while True:
                try:
                    return question()
                except HostError:
                    if time.monotonic() > give_up or not self.ledger.application or self.crew.stop.wait(LONGEST_PAUSE):
                        raise

        return self.crew.do(patiently)

    def failures(self, *, ours: bool) -> list[list[Report]]:
        failed = failed_tasks(self.place.folder / "failures")
        return [reports for reports in failed if bool(reports[-1].failure and reports[-1].failure.ours) == ours]

    def seen(self, sighting: Sighting) -> Sighting:
        """The client knows more of the application's pages than a later question does."""
        application = self.ledger.application or sighting.progress.application
        self.ledger.reported = replace(sighting.progress, application=application)
        return sighting

    def why_it_failed(self) -> WmrError:
        if failed := self.ask(lambda: self.failures(ours=False) or self.failures(ours=True)):
            return self.results.error_in(failed[0])
        if not (application := self.ledger.application):
            return refusal(self.printed)
        for (path, _), number in self.results.layout.in_place.items():
            if path.endswith(".gz"):  # Hadoop itself unpacks it, so no task of ours would see that it is damaged
                self.results.read_again(number)
        if re.search(f"Cannot run program|subprocess failed with code {TOO_OLD}\\b", self.printed):
            return HostError(NO_PYTHON)
        if f"subprocess failed with code {UNREPORTED}\n" in self.printed:
            return HostError("A task failed, and could not write the reason to HDFS. It is in the task's log on YARN.")
        why = "YARN no longer knows it."
        with contextlib.suppress(HostError):
            why = self.crew.do(lambda: self.place.yarn.why_it_ended(application)) or why
        return HostError(f"The cluster ended the job, through no fault of your program. {why}")

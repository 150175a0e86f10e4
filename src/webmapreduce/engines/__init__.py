"""Engines run jobs. This is all that their callers rely on."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import JobResult, Progress

Watch = Callable[[Progress], None]


class Engine(Protocol):
    def run(self, job: JobSpec, output: Path, watch: Watch) -> JobResult:
        """Run a job to its end. `output` appears, whole, only if the result has no failure.

        `watch` is called in the caller's thread about ten times a second, and stops the job by raising Killed.
        """
        ...

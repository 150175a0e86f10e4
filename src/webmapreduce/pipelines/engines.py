"""Choose the engine for a job."""

from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines import Engine
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.machine import slot_count
from webmapreduce.model.job import HADOOP, LOCAL, JobSpec
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import Settings


@dataclass(frozen=True)
class Engines:
    settings: Settings
    sandbox: Sandbox
    scratch: Path
    allowed: tuple[str, ...]
    for_site: bool = False  # its jobs share this machine, and use the one-machine cluster only if told to

    def name_for(self, job: JobSpec) -> str:
        """A test always runs here. Given both engines, so does a job whose input is small."""
        small = sum(file.size for file in job.inputs) <= self.settings.local_input_bytes
        return LOCAL if job.test or HADOOP not in self.allowed or (LOCAL in self.allowed and small) else HADOOP

    def choose(self, job: JobSpec) -> Engine:
        if self.name_for(job) == LOCAL:
            shared = self.settings.data / "locks/tasks" if self.for_site and not job.test else None
            slots = Slots(slot_count(self.settings), shared)  # a test never waits for a standard job
            return LocalEngine(self.sandbox, self.scratch, slots, catalogue_of(self.settings))
        from webmapreduce.engines.hadoop.engine import HadoopEngine  # slow to import

        return HadoopEngine(self.sandbox, self.scratch, self.settings, self.for_site)

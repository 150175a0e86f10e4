"""A job's way through the local engine: build, split, map, shuffle, reduce."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines import Watch
from webmapreduce.engines.local import merge, sort, spread
from webmapreduce.engines.local.attempts import Attempts
from webmapreduce.engines.local.crew import Crew
from webmapreduce.engines.local.ledger import Ledger
from webmapreduce.engines.local.output import atomic_output, part_name
from webmapreduce.engines.local.sample import take_sample
from webmapreduce.engines.local.slots import Slots
from webmapreduce.engines.local.spill import Spiller
from webmapreduce.engines.local.splits import Split, default_map_count, make_splits, mapper_blocks
from webmapreduce.engines.notes import why_empty
from webmapreduce.languages.build import build
from webmapreduce.languages.catalogue import Catalogue
from webmapreduce.languages.language import Language
from webmapreduce.languages.toolchain import Toolchain
from webmapreduce.model.errors import ProgramError, WmrError
from webmapreduce.model.job import InputFile, JobSpec, Role
from webmapreduce.model.report import JobResult, Phase
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.storage.disk import Disk, disk_fault
from webmapreduce.storage.text import can_split, read_file, write_text
from webmapreduce.tasks.groups import reducer_blocks
from webmapreduce.tasks.order import to_records
from webmapreduce.tasks.pairs import to_lines
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.session import Sink
from webmapreduce.tasks.task import Program


@dataclass(frozen=True)
class LocalEngine:
    sandbox: Sandbox
    scratch: Path  # each job makes its own folder in this one
    slots: Slots
    languages: Catalogue

    def run(self, job: JobSpec, output: Path, watch: Watch) -> JobResult:
        ledger = Ledger(job)
        failure = None

        def tick() -> None:
            ledger.check_time()
            watch(ledger.progress())

        try:
            job.check()
            with self.sandbox.scratch(self.scratch) as folder, atomic_output(output, self.sandbox) as parts:
                LocalJob(self, job, ledger, Crew(self.slots.count, tick), folder, parts).run()
        except WmrError as error:
            failure = error.failure
        except OSError as error:
            failure = disk_fault(error).failure
        return ledger.result(failure)


@dataclass
class LocalJob:
    engine: LocalEngine
    job: JobSpec
    ledger: Ledger
    crew: Crew
    folder: Path
    parts: Path

    def run(self) -> None:
        job, limits = self.job, self.job.limits
        language = self.engine.languages.named(job.language)
        self.disk = Disk(self.folder, limits.disk_reserve_bytes)

        programs, engine = self.build(language), self.engine
        self.attempts = Attempts(job, programs, self.ledger, engine.sandbox, engine.slots, self.folder, self.crew.stop)
        spillers = self.map(self.split(language))
        runs, counted = self.shuffle(spillers)
        samples = [spiller.sample for spiller in spillers]
        self.ledger.heavy_keys = spread.heavy_keys(samples, job.sort)
        self.reduce(runs, spread.key_bounds(samples, 1 if job.test else job.reduces), counted)
        self.ledger.notes += why_empty(job, language, self.ledger.result(None).counters)

    def build(self, language: Language) -> dict[Role, Program]:
        sources = self.job.sources
        toolchain = Toolchain(language, self.job.limits, self.engine.sandbox, self.crew.stop)

        def build_one(role: Role) -> Program | ProgramError:
            try:
                return build(toolchain, role, sources[role], self.folder / role, test=self.job.test)
            except ProgramError as error:  # held back, so that the mapper's always comes first
                return error

        programs = {}
        for built in self.crew.map(build_one, sources, width=len(sources)):
            if isinstance(built, ProgramError):
                raise built
            programs[built.role] = built
        return programs

    def split(self, language: Language) -> list[Split]:
        job, limits = self.job, self.job.limits
        if job.test:
            heads, notes = self.crew.do(lambda: take_sample(job.inputs, limits, self.crew.check))
            self.ledger.notes += notes

        def ready(number: int) -> InputFile:
            file = job.inputs[number]
            if not job.test and can_split(file):
                return file
            blocks = [heads[number]] if job.test else read_file(file, limits.line_bytes)
            copy = self.folder / f"input-{number}"
            return InputFile(file.name, str(copy), write_text(blocks, copy, self.claim))

        files = self.crew.map(ready, [number for number in range(len(job.inputs)) if not job.test or heads[number]])
        self.ledger.input_bytes = size = sum(file.size for file in files)
        count = 1 if job.test else job.maps or default_map_count(size, language.warm_up_mib * MIB, limits)
        return self.crew.do(lambda: make_splits(files, count))

    def map(self, splits: list[Split]) -> list[Spiller]:
        self.ledger.phase = Phase.MAP
        spillers: dict[int, Spiller] = {}

        @contextlib.contextmanager
        def spill(number: int) -> Iterator[Sink]:
            spiller = spillers[number] = Spiller(self.folder / f"spill-{number}")

            def write(pairs: bytes, count: int) -> None:
                records = to_records(pairs, self.job.sort)
                self.claim(len(records))
                spiller.write(records, count)

            with contextlib.closing(spiller):
                yield write

        def blocks(number: int) -> Iterator[Block]:
            return mapper_blocks(splits[number], self.job.limits.line_bytes)

        self.crew.map(functools.partial(self.attempts.run, Role.MAPPER, blocks, spill, 0), range(len(splits)))
        return [spillers[number] for number in range(len(splits))]

    def shuffle(self, spillers: list[Spiller]) -> tuple[list[sort.Run], bool]:
        self.ledger.phase = Phase.SHUFFLE
        spills = [spill for spiller in spillers for spill in spiller.spills]
        counted = sort.worth_counting(spills)
        batches = list(sort.batches(spills))

        def sort_one(number: int) -> sort.Run:
            with self.engine.slots.take(self.crew.stop):
                self.claim(sum(spill.size for spill in batches[number]))
                path = self.folder / f"run-{number}"
                run = sort.sort_batch(batches[number], path, self.crew.width, self.crew.stop, counted=counted)
            self.ledger.shuffled = (number + 1) / len(batches)
            return run

        runs = self.crew.map(sort_one, range(len(batches)), width=1)
        return self.crew.do(lambda: merge.narrowed(runs, self.claim)), counted

    def reduce(self, runs: list[sort.Run], bounds: list[bytes], counted: bool) -> None:
        self.ledger.phase, self.ledger.shuffled = Phase.REDUCE, 1
        disk = Disk(self.parts, self.job.limits.disk_reserve_bytes)

        @contextlib.contextmanager
        def part(number: int) -> Iterator[Sink]:
            def write(pairs: bytes, count: int) -> None:
                disk.claim(len(pairs))
                file.write(to_lines(pairs))

            with (self.parts / part_name(number)).open("wb") as file:
                yield write

        def blocks(number: int) -> Iterator[Block]:
            chunks = merge.read_keys(runs, bounds[number], bounds[number + 1])
            return reducer_blocks(chunks, self.job.sort, counted=counted)

        # A harness adds a count to each record, which at most doubles the shortest.
        spool_bytes = min(2 * sum(run.path.stat().st_size for run in runs), max(MIB, self.disk.room()))
        self.crew.map(
            functools.partial(self.attempts.run, Role.REDUCER, blocks, part, spool_bytes), range(len(bounds) - 1)
        )

    def claim(self, size: int) -> None:
        """For each write to the scratch folder."""
        self.crew.check()
        self.disk.claim(size)

"""A job's way through the local engine: build, split, map, shuffle, reduce."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines import Watch, keys
from webmapreduce.engines.attempts import Attempts
from webmapreduce.engines.local import merge, sort
from webmapreduce.engines.local.sample import take_sample
from webmapreduce.engines.local.slots import Slots
from webmapreduce.engines.local.spill import Spiller
from webmapreduce.engines.output import part_name
from webmapreduce.engines.splits import Split, default_map_count, make_splits, mapper_blocks
from webmapreduce.engines.workshop import Bench, Workshop
from webmapreduce.languages.catalogue import Catalogue
from webmapreduce.model.job import JobSpec, Role
from webmapreduce.model.report import JobResult, Phase
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.storage.disk import Disk
from webmapreduce.tasks.groups import reducer_blocks
from webmapreduce.tasks.order import to_records
from webmapreduce.tasks.pairs import to_lines
from webmapreduce.tasks.protocol import Block
from webmapreduce.tasks.session import Sink


@dataclass(frozen=True)
class LocalEngine:
    sandbox: Sandbox
    scratch: Path  # each job makes its own folder in this one
    slots: Slots
    languages: Catalogue

    def run(self, job: JobSpec, output: Path, watch: Watch) -> JobResult:
        if job.reducer is not None and not job.test:
            sort.warm_up(sum(file.size for file in job.inputs))
        workshop = Workshop(self.sandbox, self.scratch, self.languages, self.slots.count)
        return workshop.run(job, output, watch, lambda bench: LocalJob(bench, self.slots).run())


class LocalJob:
    def __init__(self, bench: Bench, slots: Slots) -> None:
        built, side_files = bench.build(), bench.side_files()
        programs = {role: program.given(bench.job.params, side_files) for role, program in built.items()}
        self.bench, self.job, self.ledger, self.crew = bench, bench.job, bench.ledger, bench.crew
        self.slot = functools.partial(slots.take, self.crew.stop)
        self.attempts = Attempts(
            self.job, programs, self.ledger, bench.sandbox, bench.folder, self.crew.stop, self.slot
        )
        self.output_disk = Disk(bench.parts, self.job.limits.disk_reserve_bytes)
        self.spillers: dict[int, Spiller] = {}

    def run(self) -> None:
        self.map(self.split())
        if self.job.reducer is not None:
            runs, counted = self.shuffle()
            samples = [self.spillers[number].sample for number in sorted(self.spillers)]
            self.ledger.heavy_keys = keys.heavy_keys(samples, self.job.sort)
            inner = keys.key_bounds(samples, 1 if self.job.test else self.job.reduces)
            self.reduce(runs, [b"", *inner, merge.PAST_ALL_KEYS], counted)

    def split(self) -> list[Split]:
        job, bench = self.job, self.bench
        if job.test:
            heads, notes = self.crew.do(lambda: take_sample(job.inputs, job.limits, self.crew.check))
            self.ledger.notes += notes
            sampled = [number for number, head in enumerate(heads) if head]
            files = self.crew.map(lambda number: bench.copy_of(number, [heads[number]]), sampled)
        else:
            files = self.crew.map(bench.splittable, range(len(job.inputs)))
        self.ledger.input_bytes = size = sum(file.size for file in files)
        count = 1 if job.test else job.maps or default_map_count(size, bench.language.warm_up_mib * MIB, job.limits)
        return self.crew.do(lambda: make_splits(files, count))

    def map(self, splits: list[Split]) -> None:
        self.ledger.phase = Phase.MAP

        def blocks(number: int) -> Iterator[Block]:
            return mapper_blocks(splits[number], self.job.limits.line_bytes)

        writer = self.part if self.job.reducer is None else self.spill
        self.crew.map(functools.partial(self.attempts.run, Role.MAPPER, blocks, writer, 0), range(len(splits)))

    def shuffle(self) -> tuple[list[sort.Run], bool]:
        self.ledger.phase = Phase.SHUFFLE
        spills = [spill for number in sorted(self.spillers) for spill in self.spillers[number].spills]
        counted = sort.worth_counting(spills)
        batches = list(sort.batches(spills))

        def sort_one(number: int) -> sort.Run:
            with self.slot():
                self.bench.claim(sum(spill.size for spill in batches[number]))
                path = self.bench.folder / f"run-{number}"
                run = sort.sort_batch(batches[number], path, self.crew.width, self.crew.stop, counted=counted)
            self.ledger.shuffled = (number + 1) / len(batches)
            return run

        runs = self.crew.map(sort_one, range(len(batches)), width=1)
        return self.crew.do(lambda: merge.narrowed(runs, self.bench.claim)), counted

    def reduce(self, runs: list[sort.Run], bounds: list[bytes], counted: bool) -> None:
        self.ledger.phase, self.ledger.shuffled = Phase.REDUCE, 1

        def blocks(number: int) -> Iterator[Block]:
            chunks = merge.read_keys(runs, bounds[number], bounds[number + 1])
            return reducer_blocks(chunks, self.job.sort, counted=counted)

        # A harness adds a count to each record, which at most doubles the shortest.
        spool_bytes = min(2 * sum(run.path.stat().st_size for run in runs), max(MIB, self.bench.disk.room()))
        task = functools.partial(self.attempts.run, Role.REDUCER, blocks, self.part, spool_bytes)
        self.crew.map(task, range(len(bounds) - 1))

    @contextlib.contextmanager
    def spill(self, number: int) -> Iterator[Sink]:
        spiller = self.spillers[number] = Spiller(self.bench.folder / f"spill-{number}")

        def write(pairs: bytes, count: int) -> None:
            records = to_records(pairs, self.job.sort)
            self.bench.claim(len(records))
            spiller.write(records, count)

        with contextlib.closing(spiller):
            yield write

    @contextlib.contextmanager
    def part(self, number: int) -> Iterator[Sink]:
        def write(pairs: bytes, count: int) -> None:
            self.output_disk.claim(len(pairs))
            file.write(to_lines(pairs))

        with (self.bench.parts / part_name(number, self.ledger.phase)).open("wb") as file:
            yield write

"""How time and memory grow from 100 MB to 1 GB."""

import dataclasses

from bench import table
from bench.options import Bench, part
from bench.race import race
from bench.systems import pipeline, wmr
from bench.workloads import MB, MEMORY, WORD_COUNT, named, names_argument

WORKLOADS = (WORD_COUNT, *MEMORY)
SIZES = (100 * MB, 1000 * MB)


@part
@names_argument(WORKLOADS)
def growth(bench: Bench, names: tuple[str, ...]) -> None:
    """Time and peak memory at 100 MB and at 1 GB. The larger runs once."""
    runners = wmr.runners() | {"pipeline": pipeline.RUNNER}
    sizes = [table.megabytes(bench.scaled(size)) for size in SIZES]
    rows: list[list[object]] = [["workload", "system", *sizes, "growth", *(f"peak, {size}" for size in sizes)]]
    for workload in named(WORKLOADS, names):
        runs = []
        for size, rounds in zip(SIZES, (bench.rounds, 1), strict=True):
            with bench.scratch() as scratch:
                job = dataclasses.replace(workload, size=size).scaled(bench).job(bench)
                runs.append(race(job, runners, rounds, scratch))
        for name in runners:
            small, large = (each[name] for each in runs)
            rows.append(
                [workload.name, name, small, large, table.ratio(large, small), *map(table.peak, (small, large))]
            )
    table.show("Growth", rows, "A peak is of all a command's processes together. The outputs agree, byte for byte.")

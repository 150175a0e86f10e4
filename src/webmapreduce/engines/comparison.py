"""A test job with a combiner runs again without it, to show whether the combiner changes the answer."""

import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path

from webmapreduce.engines import Engine, Watch
from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import WARNING, JobResult, Phase, Progress
from webmapreduce.model.units import quoted
from webmapreduce.storage.paging import parts_in, whole_lines

WHY = (
    "A combiner may run on any share of a key's values, so reducing its results must give what reducing them all gives."
)


def check_combiner(
    engine: Engine, job: JobSpec, result: JobResult, output: Path, spare: Path, watch: Watch
) -> JobResult:
    """`result` and `output` are the job's own. The second run writes to `spare`."""
    if not job.test or job.combiner is None or result.failure:
        return result
    plain = engine.run(dataclasses.replace(job, combiner=None), spare, watch)
    watch(Progress(Phase.REDUCE, 1, 1, 1))  # raises again if that run was killed
    if plain.failure:
        note = f"Without the combiner, this job fails. {plain.failure.message}"
    elif lines := next(
        (pair for pair in itertools.zip_longest(_lines(output), _lines(spare)) if len(set(pair)) > 1), None
    ):
        combined, alone = ("nothing" if line is None else quoted(line) for line in lines)
        note = f"The combiner changes the answer: the output has {combined} with it, and {alone} without it."
    else:
        return result
    return dataclasses.replace(result, notes=(*result.notes, f"{WARNING} {note} {WHY}"))


def _lines(output: Path) -> Iterator[bytes]:
    return (line for block in whole_lines(parts_in(output)) for line in block.splitlines())

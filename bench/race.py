"""Run one job on several systems in turn, and check every output against the first."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import Failed, Measure, median
from bench.outputs import digest, same_bytes
from bench.table import progress
from bench.workloads import Job

SLOW_SECONDS = 20


class Absent(Exception):
    """A system cannot be installed or started on this machine."""


@dataclass(frozen=True)
class Runner:
    run: Callable[[Job, Path], Measure | None]  # writes to the path; None if it has no way to run this job
    agrees: Callable[[Path, Path], bool] = same_bytes


def race(job: Job, runners: Mapping[str, Runner], rounds: int, scratch: Path) -> dict[str, Measure]:
    """The job's first output stays in `scratch`, and later races are held to it too. A slow run is not repeated."""
    expected = scratch / f"expected-{job.name}"
    digest(job.files)  # so that nobody pays for reading the disk
    runs: dict[str, list[Measure]] = {}
    for _ in range(rounds):
        for name, runner in runners.items():
            if any(each.over or each.seconds > SLOW_SECONDS for each in runs.get(name, ())):
                continue
            with TemporaryDirectory(dir=scratch) as folder:
                output = Path(folder, "output")
                if not (run := runner.run(job, output)):
                    continue
                runs.setdefault(name, []).append(run)
                if run.over:
                    continue
                if not expected.exists():
                    output.rename(expected)
                elif not runner.agrees(expected, output):
                    raise Failed(f"{job.name}: the output of {name} differs from the first.")
    medians = {name: median(each) for name, each in runs.items()}
    if medians:
        progress(f"{job.name}: {'; '.join(f'{name} {run}' for name, run in medians.items())}")
    return medians

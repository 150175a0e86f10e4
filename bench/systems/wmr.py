"""`wmr run`."""

from collections.abc import Mapping
from pathlib import Path

from bench.measure import CORES, WMR, Measure, measure
from bench.race import Runner
from bench.workloads import Job

TUNED, DEFAULT = f"wmr --reduces {CORES}", "wmr"


def run(job: Job, output: Path, *options: str, source: str = "", env: Mapping[str, str] | None = None) -> Measure:
    """`source` is where the input is, if not at the job's own path."""
    programs = ["--mapper", str(job.mapper), "--reducer", str(job.reducer), *["--sort", "numeric"] * job.numeric]
    return measure([WMR, "run", *programs, "--input", source or job.data, "--output", output, *options], env=env)


def runner(*options: str) -> Runner:
    return Runner(lambda job, output: run(job, output, *options))


def runners(*options: str) -> dict[str, Runner]:
    """With a reduce task for each core, and with the default of one."""
    return {TUNED: runner("--reduces", str(CORES), *options), DEFAULT: runner(*options)}

"""`mapper | sort | reducer`, and the limit that no system can pass."""

import shlex
import sys
from pathlib import Path

from bench.measure import CORES, Measure, call, measure, shell
from bench.race import Runner
from bench.workloads import Job

ROOT = Path(__file__).parents[2]


def filters(job: Job, *options: str) -> tuple[str, str]:
    """The mapper and the reducer as commands. They skip `site`, which only slows their start."""
    python = [sys.executable, "-E", "-S", "-X", "utf8", str(ROOT / "bench/streaming.py")]
    return (
        shlex.join([*python, "mapper", str(job.mapper), *options]),
        shlex.join([*python, "reducer", str(job.reducer), *options]),
    )


def sort(numeric: bool = False) -> str:
    """On a pipe, sort keeps a buffer too small to use its threads unless it is given a size."""
    return f"sort --parallel={CORES} --buffer-size=1G" + " -t '\t' -k1,1n" * numeric


def reading(job: Job, command: str) -> str:
    """The command, with the job's input as plain text on its standard input."""
    data = shlex.quote(str(job.data))
    if not job.data.is_dir():
        return f"{command} <{data}"
    return f"{'gzip -dc' if job.gzipped else 'cat'} {data}/* | {command}"


def script(job: Job, mapper: str, reducer: str) -> str:
    return f"{reading(job, mapper)} | LC_ALL=C {sort(job.numeric)} | {reducer}"


def piped(job: Job, mapper: str, reducer: str, output: Path) -> Measure:
    return measure(shell(f"{script(job, mapper, reducer)} >{shlex.quote(str(output))}"))


def limit(job: Job) -> Measure:
    """The program's own calls, shared evenly among the cores."""
    timer = f"PYTHONPATH={shlex.quote(str(ROOT))} {shlex.quote(sys.executable)} -X utf8 -m bench.calls"
    mapping = reading(job, f"{timer} mapper {shlex.quote(str(job.mapper))}")
    reducing = script(job, filters(job)[0], f"{timer} reducer {shlex.quote(str(job.reducer))}")
    return Measure(sum(float(call(shell(each))) for each in (mapping, reducing)) / CORES)


RUNNER = Runner(lambda job, output: piped(job, *filters(job), output))

"""mrjob's local runner."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from bench.measure import CORES, Measure, measure, shell
from bench.options import Bench
from bench.race import Runner
from bench.systems import pipeline
from bench.systems.installing import DRIVERS, installed
from bench.workloads import Job

# mrjob imports distutils and pipes, which later Pythons have only from these packages.
PINS = ("mrjob==0.7.4", "PyYAML==6.0.3", "setuptools==80.9.0", "standard-pipes==3.13.0")


@contextlib.contextmanager
def start(bench: Bench) -> Iterator[dict[str, Runner]]:
    python = installed(bench, "mrjob.local", *PINS) / "python"

    def run(job: Job, output: Path) -> Measure:
        mapper, reducer = pipeline.filters(job)
        command = [str(python), str(DRIVERS / "mrjob_job.py"), "--runner", "local", "--no-conf", "--no-bootstrap-mrjob"]
        command += ["--num-cores", str(CORES), "--sort-bin", pipeline.sort(job.numeric), "--output-dir", str(output)]
        command += ["--map-with", mapper, "--reduce-with", reducer]
        env = os.environ | {"TMPDIR": str(output.parent)}
        if not job.data.is_dir() or job.gzipped:
            return measure([*command, job.data], bench.cap, env)
        # It would start a mapper for each small file.
        joined = shlex.quote(str(output.with_name("joined")))
        script = f"{pipeline.reading(job, 'cat')} >{joined}; {shlex.join(command)} {joined}"
        return measure(shell(script), bench.cap, env)

    yield {"mrjob": Runner(run)}

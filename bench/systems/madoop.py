"""madoop, which runs executables on plain files."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from bench.measure import CORES, Measure, measure, shell
from bench.options import Bench
from bench.outputs import same_lines
from bench.race import Runner
from bench.systems import pipeline
from bench.systems.installing import installed
from bench.workloads import Job


@contextlib.contextmanager
def start(bench: Bench, reduces: int = CORES) -> Iterator[dict[str, Runner]]:
    madoop = installed(bench, "madoop", "madoop==1.3.2") / "madoop"

    def run(job: Job, output: Path) -> Measure:
        work = output.parent
        command = [str(madoop), "-output", str(output), "-numReduceTasks", str(reduces)]
        for role, text in zip(("mapper", "reducer"), pipeline.filters(job), strict=True):
            (work / role).write_text(f"#!/bin/sh\nexec {text}\n")
            (work / role).chmod(0o755)
            command += [f"-{role}", str(work / role)]
        env = os.environ | {"TMPDIR": str(work), "PYTHONUTF8": "1"}
        if not job.data.is_dir():
            return measure([*command, "-input", job.data], bench.cap, env)
        # It cannot read gzip, and would start a mapper for each small file.
        joined = shlex.quote(str(work / "joined"))
        script = f"{pipeline.reading(job, 'cat')} >{joined}; {shlex.join(command)} -input {joined}"
        return measure(shell(script), bench.cap, env)

    yield {"madoop": Runner(run, same_lines)}

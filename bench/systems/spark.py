"""PySpark, started and warmed before it is timed."""

import contextlib
import dataclasses
import functools
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.measure import CORES, Failed, Measure
from bench.options import Bench
from bench.outputs import same_lines, same_means
from bench.race import Absent, Runner
from bench.systems.installing import DRIVERS, installed
from bench.workloads import MB, WORD_COUNT, Job

WARM_UP = dataclasses.replace(WORD_COUNT, size=5 * MB)


@contextlib.contextmanager
def start(bench: Bench) -> Iterator[dict[str, Runner]]:
    python = installed(bench, "pyspark", "pyspark==4.3.0") / "python"
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SPARK_", "HADOOP_"))}
    env |= {"PYSPARK_PYTHON": str(python), "SPARK_LOCAL_IP": "127.0.0.1"}
    with (
        bench.scratch() as scratch,
        (scratch / "log").open("w+") as log,
        subprocess.Popen(
            [python, DRIVERS / "spark_driver.py", str(CORES)],
            cwd=scratch,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as driver,
    ):
        assert driver.stdin and driver.stdout
        requests, answers = driver.stdin, driver.stdout
        if not answers.readline():
            raise Absent(f"Spark did not start: {(scratch / 'log').read_text().strip().splitlines()[-1]}")

        def run(rewrite: bool, job: Job, output: Path) -> Measure | None:
            request = dataclasses.asdict(job) | {"rewrite": rewrite, "output": output, "cap": bench.cap}
            print(json.dumps(request, default=str), file=requests, flush=True)
            if not (line := answers.readline()):
                raise Failed(f"Spark failed:\n{(scratch / 'log').read_text()}")
            answer = json.loads(line)
            return Measure(**answer) if answer else None

        def agrees(ours: Path, theirs: Path) -> bool:
            return same_means(ours, theirs) if ours.name.endswith("mean-per-key") else same_lines(ours, theirs)

        for rewrite in (False, True):
            run(rewrite, WARM_UP.scaled(bench).job(bench), scratch / f"warm-{rewrite}")
        yield {
            "PySpark groupByKey": Runner(functools.partial(run, False), same_lines),
            "PySpark reduceByKey": Runner(functools.partial(run, True), agrees),
        }

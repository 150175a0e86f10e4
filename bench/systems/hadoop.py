"""A private `wmr cluster`, and plain Hadoop Streaming on it."""

import contextlib
import math
import re
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.measure import CORES, WMR, Failed, Measure, call, measure, private_environment
from bench.options import Bench
from bench.outputs import same_lines
from bench.race import Absent, Runner
from bench.systems import pipeline
from bench.table import progress
from bench.workloads import FISH, MB, Job

SMALL_BYTES = 16 * MB
LIBRARY = "org.apache.hadoop.mapred.lib"
# The cluster's own settings already shorten Hadoop's waits. These fill a container, so that no map task spills twice.
LARGE = {
    "mapreduce.map.java.opts": "-Xmx1536m -XX:+UseSerialGC",
    "mapreduce.reduce.java.opts": "-Xmx1536m -XX:+UseSerialGC",
    "mapreduce.task.io.sort.mb": 512,
    "mapreduce.reduce.input.buffer.percent": 0.7,
}
SMALL = {"mapreduce.job.ubertask.enable": "true", "mapreduce.task.io.sort.mb": 64}
ORDERED_VALUES = {
    "stream.num.map.output.key.fields": 2,
    "mapreduce.partition.keypartitioner.options": "-k1,1",
}
NUMERIC = {
    "mapreduce.job.output.key.comparator.class": f"{LIBRARY}.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "-k1,1n",
}


@dataclass(frozen=True)
class Cluster:
    home: Path
    address: str
    env: dict[str, str]
    stored: set[Path] = field(default_factory=set)

    def hadoop(self, *arguments: str | Path) -> str:
        return call([self.home / "bin/hadoop", *arguments], self.env)

    def store(self, job: Job) -> str:
        """Where the job's input is on HDFS. The first call puts it there."""
        if job.data not in self.stored:
            self.hadoop("fs", "-put", "-d", "-t", "4", job.data, "/")
            self.stored.add(job.data)
        return f"{self.address}/{job.data.name}"

    def streaming(self, job: Job, output: Path, reduces: int, cap: float = math.inf) -> Measure:
        """Fetching the output is not timed."""
        small, result = job.size < SMALL_BYTES and not job.gzipped, f"/{uuid.uuid4()}"
        split = job.size if small else math.ceil(job.size / CORES)
        options = SMALL if small else LARGE
        options = options | (ORDERED_VALUES if job.ordered_values else {}) | (NUMERIC if job.numeric else {})
        options |= {"mapreduce.job.reduces": reduces, "mapreduce.input.fileinputformat.split.minsize": split}
        mapper, reducer = pipeline.filters(job)
        rest = ["-input", self.store(job), "-output", result, "-mapper", mapper, "-reducer", reducer]
        if job.ordered_values:
            rest += ["-partitioner", f"{LIBRARY}.KeyFieldBasedPartitioner"]
        if job.data.is_dir():  # or each file would have a task, and a JVM, of its own
            options |= {"mapreduce.input.fileinputformat.split.maxsize": split, "stream.map.input.ignoreKey": "true"}
            rest += ["-inputformat", f"{LIBRARY}.CombineTextInputFormat"]
        jar = next(self.home.glob("share/hadoop/tools/lib/hadoop-streaming*.jar"))
        settings = [f"-D{name}={value}" for name, value in options.items()]
        run = measure([self.home / "bin/hadoop", "jar", jar, *settings, *rest], cap, self.env)
        if run.over:
            for running in re.findall(r"job_\d+_\d+", self.hadoop("job", "-list")):
                self.hadoop("job", "-kill", running)
        else:
            self.hadoop("fs", "-get", result, output)
        return run


@contextlib.contextmanager
def cluster(bench: Bench) -> Iterator[Cluster]:
    """In a temporary folder, because Hadoop needs a plain path. It has run one job, to warm its daemons."""
    with tempfile.TemporaryDirectory(prefix="wmr-bench-") as folder:
        data = Path(folder).resolve()
        env = private_environment(data)
        progress("Starting Hadoop")
        try:
            try:
                address = re.findall(r"hdfs://[\d.:]+", call([WMR, "cluster", "start"], env))[0]
            except Failed as error:
                raise Absent(f"Hadoop did not start: {error.message.splitlines()[-1]}") from error
            started = Cluster(data / "cluster", address, env)
            started.streaming(FISH.job(bench), data / "warm", 1)
            yield started
        finally:
            call([WMR, "cluster", "stop"], env)


@contextlib.contextmanager
def start(bench: Bench) -> Iterator[dict[str, Runner]]:
    with cluster(bench) as ours:
        yield {"Hadoop Streaming": Runner(lambda job, out: ours.streaming(job, out, CORES, bench.cap), same_lines)}

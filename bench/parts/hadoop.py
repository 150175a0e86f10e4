"""Our Hadoop engine beside plain Hadoop Streaming on the same cluster, and the local engine beside both."""

from pathlib import Path

import click

from bench import table
from bench.measure import CORES, Measure
from bench.options import Bench, part
from bench.outputs import same_lines
from bench.race import Absent, Runner, race
from bench.systems import wmr
from bench.systems.hadoop import Cluster, cluster
from bench.workloads import FISH, IDENTITY_SORT, WORD_COUNT, Job, named, names_argument

WORKLOADS = (FISH, WORD_COUNT, IDENTITY_SORT)
LOCAL, OURS, PLAIN = "local engine", "Hadoop engine", "plain Streaming"
NOTE = (
    "Both Hadoop jobs read from HDFS. Only the engine's time includes fetching the output. "
    "The outputs have the same lines."
)


@part
@names_argument(WORKLOADS)
def hadoop(bench: Bench, names: tuple[str, ...]) -> None:
    """The Hadoop engine, beside plain Streaming and the local engine."""
    rows: list[list[object]] = [["workload", "reduces", LOCAL, OURS, PLAIN, "plain / engine", "engine / local"]]
    jobs = [(each if each is FISH else each.scaled(bench)).job(bench) for each in named(WORKLOADS, names)]
    reduces = {job: 1 if job.name == FISH.name else CORES for job in jobs}
    with bench.scratch() as scratch:
        # Before the cluster starts, because its daemons are never quite idle.
        local = {x: race(x, {LOCAL: wmr.runner("--reduces", str(reduces[x]))}, bench.rounds, scratch) for x in jobs}
        try:
            with cluster(bench) as started:
                for job in jobs:
                    runs = local[job] | race(job, _runners(started, reduces[job]), bench.rounds, scratch)
                    ratios = table.ratio(runs[PLAIN], runs[OURS]), table.ratio(runs[OURS], runs[LOCAL])
                    rows.append([job.name, reduces[job], runs[LOCAL], runs[OURS], runs[PLAIN], *ratios])
        except Absent as error:
            click.echo(f"\nhadoop is absent. {error}")
            return
    table.show("Hadoop", rows, NOTE)


def _runners(started: Cluster, reduces: int) -> dict[str, Runner]:
    def ours(job: Job, output: Path) -> Measure:
        options = ("--engine", "hadoop", "--reduces", str(reduces))
        return wmr.run(job, output, *options, source=started.store(job), env=started.env)

    return {
        OURS: Runner(ours, same_lines),
        PLAIN: Runner(lambda job, output: started.streaming(job, output, reduces), same_lines),
    }

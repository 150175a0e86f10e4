"""Set wmr beside its peers on some workloads, and print the table."""

import statistics
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

import click

from bench import table
from bench.measure import Measure
from bench.options import Bench
from bench.race import Absent, Runner, race
from bench.systems import hadoop, madoop, mrjob, pipeline, spark, wmr
from bench.workloads import Workload

FRAMEWORKS: dict[str, Callable[[Bench], AbstractContextManager[dict[str, Runner]]]] = {
    "spark": spark.start,
    "mrjob": mrjob.start,
    "madoop": madoop.start,
    "hadoop": hadoop.start,
}
PEERS = ("pipeline", *FRAMEWORKS, "limit")
LIMIT = "the limit"
Column = dict[str, Measure]


def _peers(context: click.Context, parameter: click.Parameter, text: str) -> str:
    if unknown := set(text.split(",")) - set(PEERS):
        raise click.BadParameter(f"{', '.join(sorted(unknown))} is not among {', '.join(PEERS)}.")
    return text


peers_option = click.option("--peers", default=",".join(PEERS), callback=_peers, help="Those to run, with commas.")


def contest(bench: Bench, title: str, workloads: Sequence[Workload], peers: str) -> None:
    """wmr and the pipeline take turns. Each framework then has the machine to itself, and runs each job once."""
    chosen, notes = peers.split(","), []
    workloads = [each.scaled(bench) for each in workloads]
    jobs = [each.job(bench) for each in workloads]
    quick = wmr.runners() | ({"pipeline": pipeline.RUNNER} if "pipeline" in chosen else {})
    with bench.scratch() as scratch:
        columns = [race(job, quick, bench.rounds, scratch) for job in jobs]
        for name in filter(chosen.__contains__, FRAMEWORKS):
            try:
                with FRAMEWORKS[name](bench) as runners:
                    for job, column in zip(jobs, columns, strict=True):
                        column |= race(job, runners, 1, scratch)
            except Absent as error:
                notes.append(f"{name} is absent. {error}")
    if "limit" in chosen:
        for job, column in zip(jobs, columns, strict=True):
            column[LIMIT] = pipeline.limit(job)
    names = dict.fromkeys(name for column in sorted(columns, key=len, reverse=True) for name in column)
    rows: list[Sequence[object]] = [
        ["", *(each.name for each in workloads), "geometric mean"],
        ["input", *(table.megabytes(each.size) for each in workloads)],
        *([name, *(column.get(name, "-") for column in columns)] for name in names),
        ["wmr's peak", *(table.peak(column[wmr.TUNED]) for column in columns)],
    ]
    fastest = [_fastest_peer(column) for column in columns]
    if all(fastest):
        best = [column[name] for column, name in zip(columns, fastest, strict=True)]
        rows.append(["fastest peer", *fastest])
        rows += (_ratios(f"it / {ours}", best, [column[ours] for column in columns]) for ours in wmr.runners())
    if LIMIT in names:
        rows.append(_ratios(f"{wmr.TUNED} / limit", *([x[name] for x in columns] for name in (wmr.TUNED, LIMIT))))
    table.show(title, rows, *notes, "Every finished run's output agrees with wmr's.")


def _fastest_peer(column: Column) -> str:
    peers = [name for name in column if name not in (wmr.TUNED, wmr.DEFAULT, LIMIT)]
    return min(peers, key=lambda name: column[name].seconds, default="")


def _ratios(label: str, above: list[Measure], below: list[Measure]) -> list[object]:
    above, below = ([*runs, _geometric_mean(runs)] for runs in (above, below))
    return [label, *map(table.ratio, above, below)]


def _geometric_mean(runs: list[Measure]) -> Measure:
    return Measure(statistics.geometric_mean(each.seconds for each in runs), over=any(each.over for each in runs))

"""Run each workload through `wmr run` and through `mapper | sort | reducer`, and compare."""

import dataclasses
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

import click

from bench import languages
from bench.measure import WMR, Measure, digest, measure, piped
from bench.workloads import MEMORY, SPEED, Workload
from webmapreduce.model.units import MIB

STREAMING = Path(__file__).with_name("streaming.py")


def wmr(workload: Workload, data: Path, output: Path, reduces: int) -> Measure:
    programs = ["--mapper", str(workload.source), "--reducer", str(workload.source)]
    return measure([WMR, "run", *programs, "--input", data, "--output", output, "--reduces", str(reduces)])


def pipeline(workload: Workload, data: Path, output: Path) -> Measure:
    # -E, because PYTHONUNBUFFERED would slow the peer.
    mapper, reducer = (
        shlex.join([sys.executable, "-E", str(STREAMING), role, str(workload.source)]) for role in ("mapper", "reducer")
    )
    return piped(mapper, reducer, data, output)


def compare(workload: Workload, folder: Path, rounds: int, reduces: int) -> str:
    data = workload.generate(folder)
    ours, theirs = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            parts, expected = Path(scratch, "wmr"), Path(scratch, "pipeline")
            ours.append(wmr(workload, data, parts, reduces))
            theirs.append(pipeline(workload, data, expected))
            if digest(sorted(parts.glob("part-*"))) != digest([expected]):
                sys.exit(f"{workload.name}: the outputs differ")
    seconds = [statistics.median(each.seconds for each in runs) for runs in (ours, theirs)]
    peaks = [max(each.peak_bytes for each in runs) // MIB for runs in (ours, theirs)]
    return (
        f"{workload.name:15}{workload.size / 1e6:7.0f} MB{seconds[0]:8.2f} s{seconds[1]:9.2f} s"
        f"{seconds[1] / seconds[0]:8.2f}{peaks[0]:8} MiB{peaks[1]:9} MiB"
    )


@click.command()
@click.argument("names", nargs=-1, metavar="[WORKLOAD | LANGUAGE]...")
@click.option("--memory", is_flag=True, help="Run the 1 GB workloads instead.")
@click.option("--rounds", default=3, show_default=True, help="The median of this many runs counts.")
@click.option("--reduces", default=2, show_default=True)
@click.option("--scale", default=1.0, show_default=True, help="Multiply each input's size.")
@click.option("--folder", default=".bench", show_default=True, type=Path, help="Inputs are kept here.")
def main(names: tuple[str, ...], memory: bool, rounds: int, reduces: int, scale: float, folder: Path) -> None:
    """With no names, run the four workloads and then every language."""
    folder.mkdir(exist_ok=True)
    workloads = {each.name: dataclasses.replace(each, size=int(each.size * scale)) for each in SPEED + MEMORY}
    language_ids = tuple(name for name in names if name not in workloads)
    if chosen := [name for name in names or (x.name for x in (MEMORY if memory else SPEED)) if name in workloads]:
        click.echo(
            f"{'workload':15}{'input':>10}{'wmr':>10}{'pipeline':>11}{'ratio':>8}{'wmr peak':>12}{'its peak':>13}"
        )
        for name in chosen:
            click.echo(compare(workloads[name], folder, rounds, reduces))
    if language_ids or not (names or memory):
        click.echo(languages.HEADING)
        for row in languages.rows(language_ids, workloads["word-count"].generate(folder), folder, rounds):
            click.echo(row)
    click.echo("The outputs agree, byte for byte.")


if __name__ == "__main__":
    main()

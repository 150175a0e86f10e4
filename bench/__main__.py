"""Run each workload through `wmr run` and through `mapper | sort | reducer`, and compare."""

import dataclasses
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

import click

from bench.measure import Measure, digest, measure
from bench.workloads import MEMORY, SPEED, Workload
from webmapreduce.engines.local.slots import slot_count
from webmapreduce.model.units import MIB
from webmapreduce.settings import load_settings

WMR = Path(sys.executable).with_name("wmr")
STREAMING = Path(__file__).with_name("streaming.py")


def wmr(workload: Workload, data: Path, output: Path, reduces: int) -> Measure:
    programs = ["--mapper", str(workload.source), "--reducer", str(workload.source)]
    return measure([WMR, "run", *programs, "--input", data, "--output", output, "--reduces", str(reduces)])


def pipeline(workload: Workload, data: Path, output: Path) -> Measure:
    # -E, because PYTHONUNBUFFERED would slow the peer.
    mapper, reducer = (
        shlex.join([sys.executable, "-E", str(STREAMING), role, str(workload.source)]) for role in ("mapper", "reducer")
    )
    # On a pipe, sort keeps a buffer too small to use its threads unless it is given a size.
    sort = f"LC_ALL=C sort --parallel={slot_count(load_settings())} --buffer-size=1G"
    script = f"{mapper} <{shlex.quote(str(data))} | {sort} | {reducer} >{shlex.quote(str(output))}"
    return measure(["bash", "-o", "pipefail", "-c", script])


def compare(workload: Workload, folder: Path, rounds: int, reduces: int) -> str:
    data = workload.generate(folder)
    ours, theirs = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            parts, piped = Path(scratch, "wmr"), Path(scratch, "pipeline")
            ours.append(wmr(workload, data, parts, reduces))
            theirs.append(pipeline(workload, data, piped))
            if digest(sorted(parts.glob("part-*"))) != digest([piped]):
                sys.exit(f"{workload.name}: the outputs differ")
    seconds = [statistics.median(each.seconds for each in runs) for runs in (ours, theirs)]
    peaks = [max(each.peak_bytes for each in runs) // MIB for runs in (ours, theirs)]
    return (
        f"{workload.name:15}{workload.size / 1e6:7.0f} MB{seconds[0]:8.2f} s{seconds[1]:9.2f} s"
        f"{seconds[1] / seconds[0]:8.2f}{peaks[0]:8} MiB{peaks[1]:9} MiB"
    )


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([workload.name for workload in SPEED + MEMORY]))
@click.option("--memory", is_flag=True, help="Run the 1 GB workloads instead.")
@click.option("--rounds", default=3, show_default=True, help="The median of this many runs counts.")
@click.option("--reduces", default=2, show_default=True)
@click.option("--scale", default=1.0, show_default=True, help="Multiply each input's size.")
@click.option("--folder", default=".bench", show_default=True, type=Path, help="Inputs are kept here.")
def main(names: tuple[str, ...], memory: bool, rounds: int, reduces: int, scale: float, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    chosen = [each for each in SPEED + MEMORY if each.name in names] or (MEMORY if memory else SPEED)
    click.echo(f"{'workload':15}{'input':>10}{'wmr':>10}{'pipeline':>11}{'ratio':>8}{'wmr peak':>12}{'its peak':>13}")
    for workload in chosen:
        scaled = dataclasses.replace(workload, size=int(workload.size * scale))
        click.echo(compare(scaled, folder, rounds, reduces))
    click.echo("The outputs agree, byte for byte.")


if __name__ == "__main__":
    main()

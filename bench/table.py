"""Print a part's results."""

from collections.abc import Sequence

import click

from bench.measure import Measure
from webmapreduce.model.units import MIB


def show(title: str, rows: Sequence[Sequence[object]], *notes: str) -> None:
    """The first row is the heading. A row may be short."""
    cells = [[*map(str, row), *[""] * (len(rows[0]) - len(row))] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    click.secho(f"\n{title}", bold=True)
    for first, *rest in cells:
        click.echo("   ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
    for note in notes:
        click.echo(note)


def ratio(theirs: Measure, ours: Measure) -> str:
    return f"{'over ' * theirs.over}{theirs.seconds / ours.seconds:.2f}"


def peak(run: Measure) -> str:
    return f"{run.peak_bytes // MIB:,} MiB" if run.peak_bytes else "-"


def megabytes(size: int) -> str:
    return f"{size / 1e6:g} MB"


def progress(text: str) -> None:
    click.secho(f"  {text}", dim=True, err=True)

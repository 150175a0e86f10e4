"""`wmr restore`: a site from its backup."""

from pathlib import Path

import click

from webmapreduce.cli.signals import unwind_on_sigterm


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Make a site from a backup, in a WMR_DATA that holds no data."""
    from webmapreduce.web.backup.load import load

    unwind_on_sigterm()
    for line in load(file):
        click.echo(line, err=True)

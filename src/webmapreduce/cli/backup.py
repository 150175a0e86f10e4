"""`wmr backup`: a whole site as one file."""

from pathlib import Path

import click

from webmapreduce.cli.signals import unwind_on_sigterm
from webmapreduce.model.units import size_text
from webmapreduce.settings import load_settings


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Save the site in WMR_DATA, running or not, as a new file."""
    from webmapreduce.web.backup.save import save

    unwind_on_sigterm()
    save(file)
    click.echo(f"Saved the site in {load_settings().data} as {file} ({size_text(file.stat().st_size)}).", err=True)

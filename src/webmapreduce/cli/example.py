"""`wmr example`: list the gallery's entries, copy one into a folder, or run one."""

import shlex
import tempfile
from pathlib import Path

import click

from webmapreduce.cli.running import run_and_exit
from webmapreduce.model.job import LOCAL
from webmapreduce.pipelines.loading import load_pipeline
from webmapreduce.pipelines.standalone import scratch_folder
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import load_settings


@click.command()
@click.argument("name", required=False, metavar="[ID]")
@click.argument("folder", required=False, type=click.Path(path_type=Path), metavar="[DIR]")
@click.option("--run", "at_once", is_flag=True, help="Run it on its sample, and leave no files.")
def example(name: str | None, folder: Path | None, at_once: bool) -> None:
    """List the worked examples, or copy one into a new folder.

    DIR gets the pipeline, its programs, a README and its sample data. By default it is named after the example.
    """
    from webmapreduce.gallery.catalogue import entry_named  # slow to import, and `wmr --help` imports this module
    from webmapreduce.gallery.export import export

    if at_once and (name is None or folder):
        raise click.UsageError("With --run, give an example's ID and no folder.")
    if name is None:
        _list_entries()
    elif at_once:
        entry, settings = entry_named(name), load_settings()
        with tempfile.TemporaryDirectory(dir=scratch_folder()) as scratch:
            pipeline = load_pipeline(export(entry, Path(scratch, entry.id)), settings.limits)
            with Sandbox(for_owner=True) as sandbox:
                run_and_exit(pipeline, settings, sandbox, LOCAL, output=None, keep=None)
    else:
        file = export(entry_named(name), folder or Path(name))
        click.echo(f"Wrote {file.parent}. Its README.md explains it. To run it:", err=True)
        click.echo(shlex.join(["wmr", "run", f"./{file}" if str(file).startswith("-") else str(file)]))


def _list_entries() -> None:
    from webmapreduce.gallery.catalogue import entries

    width, topic = max(len(entry.id) for entry in entries()), ""
    for entry in entries():
        if entry.topic != topic:
            click.echo(topic := entry.topic)
        click.echo(f"  {entry.id:{width}}  {entry.summary}")
    click.echo("\nCopy one into a folder with `wmr example ID`, or run it with `wmr example ID --run`.")

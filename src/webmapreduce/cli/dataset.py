"""`wmr dataset`: a site's public datasets."""

from pathlib import Path

import click

from webmapreduce.cli.generate import generate
from webmapreduce.cli.site import SiteCommands
from webmapreduce.model.errors import InputError
from webmapreduce.model.units import plural, size_text
from webmapreduce.storage.importing import Upload
from webmapreduce.storage.listing import list_files

NAME = click.option("--name", default="", help="Its name under /shared.  [default: its own]")
ENCODING = click.option("--encoding", default="utf-8", show_default=True, metavar="NAME")


@click.group(cls=SiteCommands)
def dataset() -> None:
    """Publish, mount, list and remove the site's public datasets, or generate samples."""


@dataset.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@NAME
@ENCODING
def publish(source: Path, name: str, encoding: str) -> None:
    """Copy a file, folder or archive into /shared."""
    from webmapreduce.web.datasets import store

    uploads = [Upload(file.name, Path(file.location)) for file in list_files(source, source.resolve().name)]
    published, new = store.add(None, uploads, encoding, name)
    if not new:
        click.echo("The same content is published already.", err=True)
    click.echo(published.path)


@dataset.command()
@click.argument("source")
@NAME
@ENCODING
def mount(source: str, name: str, encoding: str) -> None:
    """Show a file or folder under /shared, without copying it. It may be hdfs://HOST/PATH or s3://BUCKET/KEY."""
    from webmapreduce.web.datasets import store

    click.echo(store.mount(source, encoding, name).path)


@dataset.command(name="list")
def list_datasets() -> None:
    """Print each public dataset."""
    from webmapreduce.web.datasets.models import Dataset

    for each in Dataset.objects.filter(owner=None).order_by("path"):
        origin = f"\tmounted from {each.location}" if each.kind == Dataset.Kind.MOUNTED else ""
        click.echo(f"{each.path}\t{size_text(each.size)}\t{plural(each.lines, 'line')}{origin}")


@dataset.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a public dataset. A mounted one's files stay where they are."""
    from webmapreduce.web.datasets import store, tree
    from webmapreduce.web.datasets.models import Dataset

    path = f"{tree.SHARED}/{name.removeprefix(f'{tree.SHARED}/')}"
    if not (found := Dataset.objects.filter(path=path).first()):
        raise InputError(f"There is no dataset at {path}.")
    store.remove(found)


dataset.add_command(generate)

"""`wmr run`: its options. running.py does the work."""

import gc
from pathlib import Path
from typing import Any

import click

from webmapreduce.model.job import ENGINES, LOCAL, SortOrder
from webmapreduce.sandbox.client import Sandbox

SOURCE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(path_type=Path)
COLLECT_AFTER = 100_000  # new objects; imports make many, and no garbage


def _named(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise click.BadParameter(f"write it as {param.metavar}.")
    return dict(pair.split("=", 1) for pair in pairs)


@click.command()
@click.argument("files", nargs=-1, metavar="[PIPELINE.toml]")
@click.option("--mapper", type=SOURCE, help="The mapper's source file.")
@click.option("--reducer", type=SOURCE, help="The reducer's source file. It may be the same.")
@click.option("--map-only", is_flag=True, help="Have no reducer: the mapper's pairs are the output.")
@click.option("--combiner", type=SOURCE, help="The source of a reducer to run on each map task's output.")
@click.option("--input", "inputs", multiple=True, metavar="PATH", help="A file or folder. Repeatable.")
@click.option("--output", metavar="DIR", help="[default: standard output]")
@click.option("--language", metavar="ID", help="wmr doctor lists them.  [default: from the extension]")
@click.option("--sort", type=click.Choice([*map(str, SortOrder)]), default="alphabetic", show_default=True)
@click.option("--maps", type=int, metavar="N", help="Map tasks.  [default: from the input's size]")
@click.option("--reduces", type=int, default=1, show_default=True, metavar="N", help="Reduce tasks.")
@click.option("--encoding", default="utf-8", metavar="NAME", help="Of the input.  [default: utf-8]")
@click.option("--skip-header", is_flag=True, help="Leave out the first line of each input file.")
@click.option("--param", "params", multiple=True, callback=_named, metavar="NAME=VALUE", help="Repeatable.")
@click.option(
    "--file", "side_files", multiple=True, callback=_named, metavar="NAME=PATH", help="A side file. Repeatable."
)
@click.option("--repeat", type=int, default=1, metavar="N", help="Run N rounds, each on the output of the one before.")
@click.option("--until-zero", default="", metavar="COUNTER", help="End the rounds early when this counter is zero.")
@click.option("--keep", type=FOLDER, metavar="DIR", help="Keep a pipeline's earlier steps here, and reuse them.")
@click.option("--timeout", type=click.IntRange(min=1), metavar="SECONDS", help="[default: 3600]")
@click.option("--engine", type=click.Choice(ENGINES), default=LOCAL, show_default=True)
def run(**options: Any) -> None:
    """Run a job, or the pipeline in a TOML file."""
    gc.set_threshold(COLLECT_AFTER)
    with Sandbox(for_owner=True) as sandbox:
        # The supervisor starts on another core while this is imported, which saves a third of a small job's time.
        from webmapreduce.cli.running import run_as_told

        run_as_told(sandbox, **options)

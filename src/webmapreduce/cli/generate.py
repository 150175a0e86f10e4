"""`wmr dataset generate`: a sample dataset, at any size. It needs no site."""

from pathlib import Path

import click

from webmapreduce.cli.signals import unwind_on_sigterm
from webmapreduce.gallery.samples import SAMPLES, SEED, write_sample
from webmapreduce.model.units import size_text
from webmapreduce.settings import AMOUNT, UNITS
from webmapreduce.storage.listing import list_files


def _size(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not (amount := AMOUNT.fullmatch(text)) or not int(amount[1]):
        raise click.BadParameter("give a number of bytes above 0, or a size such as 500KiB, 100MiB or 2GiB.")
    return int(amount[1]) * UNITS[amount[2]]


@click.command(epilog="\n\n".join(f"{sample.name}: {sample.description}" for sample in SAMPLES.values()))
@click.argument("name", type=click.Choice(list(SAMPLES)), metavar="NAME")
@click.argument("target", type=click.Path(path_type=Path))
@click.option("--size", callback=_size, metavar="SIZE", help="Such as 100MiB.  [default: that of the site's sample]")
@click.option("--seed", type=click.IntRange(min=0), default=SEED, show_default=True, metavar="N")
def generate(name: str, target: Path, size: int | None, seed: int) -> None:
    """Make a sample dataset at any size, as a new file or folder.

    The same size and seed give the same bytes. With --size, the text is nonsense made from the pieces' words.
    """
    unwind_on_sigterm()
    write_sample(name, target, size, seed)
    click.echo(f"Wrote {target}: {size_text(sum(file.size for file in list_files(target, name)))}.", err=True)

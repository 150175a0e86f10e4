"""`wmr run`: one job, from files on this machine."""

import dataclasses
import os
import shutil
import signal
import sys
from pathlib import Path

import click

from webmapreduce.cli.display import progress_display, show_result
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots, slot_count
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.job import JobSpec, SortOrder
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import load_settings
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.paging import parts_in
from webmapreduce.storage.source import read_source
from webmapreduce.storage.text import encoding_named

SOURCE = click.Path(exists=True, dir_okay=False, path_type=Path)
STANDARD_INPUT = {"-": "/dev/stdin"}
INTERRUPTED = 130


def scratch_folder() -> Path:
    """Not /tmp by default: it is often held in memory."""
    folders = (os.environ.get("TMPDIR", ""), "/var/tmp", "/tmp")
    return Path(next((folder for folder in folders if os.access(folder, os.W_OK | os.X_OK)), "."))


def _encoding(ctx: click.Context, param: click.Parameter, label: str) -> str:
    try:
        return encoding_named(label)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


@click.command(context_settings={"allow_extra_args": True})
@click.option("--mapper", required=True, type=SOURCE, help="The mapper's source file.")
@click.option("--reducer", required=True, type=SOURCE, help="The reducer's source file. It may be the same.")
@click.option("--combiner", type=SOURCE, help="The source of a reducer to run on each map task's output.")
@click.option("--input", "inputs", required=True, multiple=True, metavar="PATH", help="A file or folder. Repeatable.")
@click.option("--output", type=click.Path(path_type=Path), metavar="DIR", help="[default: standard output]")
@click.option("--language", metavar="ID", help="wmr doctor lists them.  [default: from the extension]")
@click.option("--sort", type=click.Choice([*map(str, SortOrder)]), default="alphabetic", show_default=True)
@click.option("--maps", type=int, metavar="N", help="Map tasks.  [default: from the input's size]")
@click.option("--reduces", type=int, default=1, show_default=True, metavar="N", help="Reduce tasks.")
@click.option("--encoding", default="utf-8", callback=_encoding, metavar="NAME", help="Of the input.  [default: utf-8]")
@click.option("--timeout", type=click.IntRange(min=1), metavar="SECONDS", help="[default: 3600]")
@click.option("--engine", type=click.Choice(["local"]), default="local", expose_value=False, show_default=True)
def run(
    mapper: Path,
    reducer: Path,
    combiner: Path | None,
    inputs: tuple[str, ...],
    output: Path | None,
    language: str | None,
    sort: str,
    maps: int | None,
    reduces: int,
    encoding: str,
    timeout: int | None,
) -> None:
    """Run a job on files of this machine."""
    if extra := click.get_current_context().args:
        raise click.UsageError(f"{extra[0]} belongs to no option. Give --input for each path, or name their folder.")
    if "" in inputs:
        raise click.UsageError("--input is empty.")
    settings = load_settings()
    limits = dataclasses.replace(settings.limits, job_seconds=timeout or settings.limits.job_seconds)
    catalogue = catalogue_of(settings)
    if not language:
        if not (known := catalogue.of_file(mapper)):
            raise click.UsageError(f"The name {mapper.name} does not tell its language. Give --language.")
        language = known.id
    job = JobSpec(language, "", "", (), SortOrder(sort), maps, reduces, limits=limits)
    try:
        catalogue.named(language)
        job.check()
    except WmrError as error:
        raise click.UsageError(str(error)) from error
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        with Sandbox(for_owner=True) as sandbox, sandbox.scratch(scratch_folder()) as scratch:
            if not sandbox.abi:
                click.echo("Owner mode: this machine has no sandbox, so your code runs unconfined.", err=True)
            files = tuple(
                file for path in inputs for file in list_files(Path(STANDARD_INPUT.get(path, path)), path, encoding)
            )
            job = dataclasses.replace(job, mapper=_source(mapper, job), reducer=_source(reducer, job), inputs=files)
            job = dataclasses.replace(job, combiner=_source(combiner, job) if combiner else None)
            with progress_display() as watch:
                engine = LocalEngine(sandbox, scratch, Slots(slot_count(settings)), catalogue)
                result = engine.run(job, output or scratch / "output", watch)
            if not output and not result.failure:
                _print_parts(scratch / "output")
    except KeyboardInterrupt:
        click.echo("Stopped.", err=True)
        sys.exit(INTERRUPTED)
    show_result(result)
    sys.exit(1 if result.failure else 0)


def _source(path: Path, job: JobSpec) -> str:
    with path.open("rb") as file:
        return read_source(file, str(path), job.limits)


def _print_parts(folder: Path) -> None:
    try:
        for part in parts_in(folder):
            with part.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again on exit
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` may stop early
            raise InputError(f"The result could not be written: {error.strerror}.") from error

"""`wmr run`: a job or a pipeline, from files on this machine."""

import dataclasses
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from webmapreduce.cli.display import Display
from webmapreduce.cli.signals import unwind_on_sigterm
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.job import SortOrder
from webmapreduce.model.pipeline import STEP, Pipeline, Step
from webmapreduce.pipelines.engines import ENGINES, LOCAL
from webmapreduce.pipelines.loading import load_pipeline, load_source, with_inputs, with_params
from webmapreduce.pipelines.standalone import Standalone, scratch_folder
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import Settings, load_settings
from webmapreduce.storage.locations import REMOTE
from webmapreduce.storage.paging import parts_in
from webmapreduce.storage.text import encoding_named

SOURCE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(path_type=Path)
INTERRUPTED = 130


def _encoding(ctx: click.Context, param: click.Parameter, label: str) -> str:
    try:
        return encoding_named(label)
    except InputError as error:
        raise click.BadParameter(str(error)) from error


def _named(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise click.BadParameter(f"write it as {param.metavar}.")
    return dict(pair.split("=", 1) for pair in pairs)


def _paths(ctx: click.Context, param: click.Parameter, paths: tuple[str, ...]) -> tuple[str, ...]:
    if "" in paths:
        raise click.UsageError("--input is empty.")
    return tuple(f"./{path}" if path.startswith(STEP) else path for path in paths)


def _output(ctx: click.Context, param: click.Parameter, text: str | None) -> Path | None:
    if text and REMOTE.fullmatch(text):
        raise click.BadParameter("it must be a folder on this machine.")
    return Path(text) if text else None


@click.command()
@click.argument("files", nargs=-1, metavar="[PIPELINE.toml]")
@click.option("--mapper", type=SOURCE, help="The mapper's source file.")
@click.option("--reducer", type=SOURCE, help="The reducer's source file. It may be the same.")
@click.option("--map-only", is_flag=True, help="Have no reducer: the mapper's pairs are the output.")
@click.option("--combiner", type=SOURCE, help="The source of a reducer to run on each map task's output.")
@click.option("--input", "inputs", multiple=True, callback=_paths, metavar="PATH", help="A file or folder. Repeatable.")
@click.option("--output", callback=_output, metavar="DIR", help="[default: standard output]")
@click.option("--language", metavar="ID", help="wmr doctor lists them.  [default: from the extension]")
@click.option("--sort", type=click.Choice([*map(str, SortOrder)]), default="alphabetic", show_default=True)
@click.option("--maps", type=int, metavar="N", help="Map tasks.  [default: from the input's size]")
@click.option("--reduces", type=int, default=1, show_default=True, metavar="N", help="Reduce tasks.")
@click.option("--encoding", default="utf-8", callback=_encoding, metavar="NAME", help="Of the input.  [default: utf-8]")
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
def run(
    files: tuple[str, ...],
    inputs: tuple[str, ...],
    params: dict[str, str],
    output: Path | None,
    keep: Path | None,
    timeout: int | None,
    engine: str,
    **step: Any,
) -> None:
    """Run a job, or the pipeline in a TOML file."""
    settings = load_settings()
    limits = dataclasses.replace(settings.limits, job_seconds=timeout or settings.limits.job_seconds)
    settings = dataclasses.replace(settings, limits=limits)
    if strays := [each for each in files if step["mapper"] or each != files[0] or not each.endswith(".toml")]:
        raise click.UsageError(f"{strays[0]} belongs to no option. Give --input for each path, or name their folder.")
    pipeline = _from_file(Path(files[0]), inputs, settings, step) if files else _one_job(inputs, settings, **step)
    run_and_exit(with_params(pipeline, params), settings, engine, output, keep)


def run_and_exit(pipeline: Pipeline, settings: Settings, engine: str, output: Path | None, keep: Path | None) -> None:
    unwind_on_sigterm()
    try:
        with Sandbox(for_owner=True) as sandbox, sandbox.scratch(scratch_folder()) as scratch:
            if not sandbox.abi:
                click.echo("Owner mode: this machine has no sandbox, so your code runs unconfined.", err=True)
            with Display(pipeline) as display:
                standalone = Standalone(settings, sandbox, engine, display.watch, display.step_ended, keep)
                result = standalone.run(pipeline, output or scratch / "output")
            if not output and not result.failure:
                _print_parts(scratch / "output")
    except KeyboardInterrupt:
        click.echo("Stopped.", err=True)
        sys.exit(INTERRUPTED)
    display.ended(result)
    sys.exit(1 if result.failure else 0)


def _from_file(path: Path, inputs: tuple[str, ...], settings: Settings, step: dict[str, Any]) -> Pipeline:
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in step and context.get_parameter_source(option.name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"{option.opts[0]} is for a single job. Set it for a step, in {path}.")
    pipeline = load_pipeline(path, settings.limits)
    for each in pipeline.steps:
        catalogue_of(settings).named(each.language)
    return with_inputs(pipeline, list(inputs)) if inputs else pipeline


def _one_job(
    inputs: tuple[str, ...],
    settings: Settings,
    mapper: Path | None,
    reducer: Path | None,
    combiner: Path | None,
    map_only: bool,
    language: str | None,
    sort: str,
    side_files: dict[str, str],
    **rest: Any,
) -> Pipeline:
    if not mapper or not inputs:
        raise click.UsageError(f"Missing option '{'--input' if mapper else '--mapper'}'.")
    if bool(reducer) == map_only:
        raise click.UsageError("Give either --reducer or --map-only.")
    catalogue, limits = catalogue_of(settings), settings.limits
    if not language:
        if not (known := catalogue.of_file(mapper)):
            raise click.UsageError(f"The name {mapper.name} does not tell its language. Give --language.")
        language = known.id
    step = Step("job", language, "", "" if reducer else None, inputs, "" if combiner else None, SortOrder(sort))
    step = dataclasses.replace(step, files=side_files, **rest)
    try:
        catalogue.named(language)
        step.check(limits, [])
    except WmrError as error:
        raise click.UsageError(str(error)) from error
    paths = {"mapper": mapper, "reducer": reducer, "combiner": combiner}
    sources: dict[str, Any] = {role: load_source(path, limits) for role, path in paths.items() if path}
    return Pipeline("job", (dataclasses.replace(step, **sources),))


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

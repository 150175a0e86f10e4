"""Make a pipeline of what `wmr run` was told, run it, and show the result."""

import dataclasses
import gc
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
from webmapreduce.pipelines.loading import load_pipeline, load_source, with_inputs, with_params
from webmapreduce.pipelines.standalone import Standalone, scratch_folder
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import Settings, load_settings
from webmapreduce.storage.locations import REMOTE
from webmapreduce.storage.paging import parts_in
from webmapreduce.storage.text import encoding_named

INTERRUPTED = 130


def run_as_told(
    sandbox: Sandbox,
    files: tuple[str, ...],
    inputs: tuple[str, ...],
    params: dict[str, str],
    output: str | None,
    keep: Path | None,
    timeout: int | None,
    engine: str,
    **step: Any,
) -> None:
    if "" in inputs:
        raise click.UsageError("--input is empty.")
    if output and REMOTE.fullmatch(output):
        raise click.UsageError("--output must be a folder on this machine.")
    inputs = tuple(f"./{path}" if path.startswith(STEP) else path for path in inputs)
    settings = load_settings()
    limits = dataclasses.replace(settings.limits, job_seconds=timeout or settings.limits.job_seconds)
    settings = dataclasses.replace(settings, limits=limits)
    if strays := [each for each in files if step["mapper"] or each != files[0] or not each.endswith(".toml")]:
        raise click.UsageError(f"{strays[0]} belongs to no option. Give --input for each path, or name their folder.")
    pipeline = _from_file(Path(files[0]), inputs, settings, step) if files else _one_job(inputs, settings, **step)
    run_and_exit(with_params(pipeline, params), settings, sandbox, engine, Path(output) if output else None, keep)


def run_and_exit(
    pipeline: Pipeline, settings: Settings, sandbox: Sandbox, engine: str, output: Path | None, keep: Path | None
) -> None:
    unwind_on_sigterm()
    try:
        with sandbox.scratch(scratch_folder()) as scratch:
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
    gc.freeze()  # or Python would look through everything once more on its way out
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
    encoding: str,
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
        step = dataclasses.replace(step, encoding=encoding_named(encoding))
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

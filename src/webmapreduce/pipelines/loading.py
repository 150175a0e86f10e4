"""Read a pipeline, or a program, from files on this machine."""

from dataclasses import replace
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.limits import Limits
from webmapreduce.model.pipeline import STEP, Pipeline
from webmapreduce.storage.locations import locate
from webmapreduce.storage.source import read_source


def load_source(path: Path, limits: Limits) -> str:
    try:
        with path.open("rb") as file:
            return read_source(file, str(path), limits)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from error


def load_pipeline(path: Path, limits: Limits) -> Pipeline:
    """The files that it names are found from its own folder."""
    from webmapreduce.pipelines import files  # slow to import

    text = load_source(path, files.limits_for_file(limits))
    pipeline = files.parse(text, str(path), lambda name: load_source(path.parent / name, limits))
    return with_paths(pipeline, {each: [str(locate(each, path.parent))] for each in pipeline.data_paths})


def with_inputs(pipeline: Pipeline, inputs: list[str]) -> Pipeline:
    """The same pipeline on other data: any number of paths in place of its only one, or one for each of its own."""
    own = pipeline.data_paths
    if len(own) == 1:
        return with_paths(pipeline, {own[0]: inputs})
    if len(own) != len(inputs):
        raise InputError(f"This pipeline reads {len(own)} paths, so give as many, in place of: {', '.join(own)}.")
    return with_paths(pipeline, {old: [new] for old, new in zip(own, inputs, strict=True)})


def with_paths(pipeline: Pipeline, changes: dict[str, list[str]]) -> Pipeline:
    def changed(path: str) -> list[str]:
        return [path] if path.startswith(STEP) else changes[path]

    steps = []
    for step in pipeline.steps:
        if any(len(changed(path)) > 1 for path in step.files.values()):
            raise InputError("This pipeline reads its input as a side file too, so give one path: their folder.")
        inputs = tuple(each for path in step.inputs for each in changed(path))
        steps.append(replace(step, inputs=inputs, files={name: changed(path)[0] for name, path in step.files.items()}))
    return replace(pipeline, steps=tuple(steps))


def with_params(pipeline: Pipeline, params: dict[str, str]) -> Pipeline:
    return replace(pipeline, steps=tuple(replace(step, params=step.params | params) for step in pipeline.steps))

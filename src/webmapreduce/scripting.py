"""Run a job from a script or a notebook. docs/python.md describes it."""

import dataclasses
import html
import inspect
import itertools
import os
import shutil
import tempfile
import textwrap
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import InputError, WmrError
from webmapreduce.model.job import ENGINES, Role, SortOrder
from webmapreduce.model.limits import Limits
from webmapreduce.model.pipeline import Pipeline, Step
from webmapreduce.model.report import JobResult
from webmapreduce.model.units import plural, printable
from webmapreduce.pipelines.loading import load_pipeline, load_source, with_inputs, with_params
from webmapreduce.pipelines.standalone import Standalone, scratch_folder
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import load_settings
from webmapreduce.storage.paging import parts_in, whole_lines
from webmapreduce.storage.text import encoding_named

ROWS_SHOWN, CELL_CHARACTERS = 20, 60


class JobFailed(WmrError):
    """Its text is what `wmr run` would say. `log` is what the programs printed."""

    log = ""


class Result:
    """A job's output, as pairs of strings. It is on disk, so it may be of any size."""

    def __init__(self, folder: Path, result: JobResult, log: str) -> None:
        self.folder = folder  # of part files
        self.counters: dict[str, int] = result.measures.counters
        self.statistics = result.counters
        self.notes, self.seconds, self.rounds, self.log = result.notes, result.seconds, result.rounds, log
        self._length = result.output.records

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[tuple[str, str]]:
        for block in whole_lines(parts_in(self.folder)):
            for line in block.decode().split("\n")[:-1]:
                key, _, value = line.partition("\t")
                yield key, value

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        rows = [("key", "value"), *self._shown()]
        width = max(len(key) for key, _ in rows)
        return "\n".join([*(f"{key:{width}}  {value}" for key, value in rows), self._caption()])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{html.escape(key)}</td><td>{html.escape(value)}</td></tr>" for key, value in self._shown()
        )
        head = "<thead><tr><th>key</th><th>value</th></tr></thead>"
        return f"<table>{head}<tbody>{rows}</tbody></table><p>{html.escape(self._caption())}</p>"

    def _shown(self) -> list[tuple[str, str]]:
        def cell(text: str) -> str:
            return printable(text[:CELL_CHARACTERS]) + "…" * (len(text) > CELL_CHARACTERS)

        return [(cell(key), cell(value)) for key, value in itertools.islice(self, ROWS_SHOWN)]

    def _caption(self) -> str:
        shown = f"The first {ROWS_SHOWN} of " if len(self) > ROWS_SHOWN else ""
        return " ".join([f"{shown}{plural(len(self), 'pair')}.", *self.notes])


Source = str | os.PathLike[str] | Callable[..., object]
Data = str | os.PathLike[str]  # a path, an hdfs:// or s3:// location, or a Result
EngineName = Literal["local", "hadoop"]


def run(
    mapper: Source,
    reducer: Source | None,
    input: Data | Iterable[Data] = (),
    *,
    text: str | None = None,
    language: str | None = None,
    combiner: Source | None = None,
    sort: str = "alphabetic",
    maps: int | None = None,
    reduces: int = 1,
    encoding: str = "utf-8",
    skip_header: bool = False,
    params: Mapping[str, object] | None = None,
    files: Mapping[str, Data] | None = None,
    repeat: int = 1,
    until_zero: str = "",
    engine: EngineName = "local",
    output: str | os.PathLike[str] | None = None,
) -> Result:
    """Run one job. A program is a function, the Path of a source file, or source code as a string."""
    settings = load_settings()
    if not isinstance(text, str | None):
        raise InputError("text must be one string, with a record on each line.")
    if not language:
        known = catalogue_of(settings).of_file(Path(mapper)) if isinstance(mapper, os.PathLike) else None
        language = known.id if known else "python3"
    given = {Role.MAPPER: mapper, Role.REDUCER: reducer, Role.COMBINER: combiner}
    code = {role: _code(role, each, settings.limits) for role, each in given.items() if each is not None}
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as folder:
        inputs = _paths(input)
        if text is not None:
            inputs.append(f"{folder}/text")
            Path(inputs[-1]).write_bytes(text.encode("utf-8-sig", errors="surrogatepass"))  # whatever `encoding` is
        step = Step(
            "job",
            language,
            code[Role.MAPPER],
            code.get(Role.REDUCER),
            tuple(inputs),
            combiner=code.get(Role.COMBINER),
            sort=SortOrder.named(sort),
            maps=maps,
            reduces=reduces,
            skip_header=skip_header,
            encoding=encoding_named(encoding),
            files={name: os.fspath(path) for name, path in (files or {}).items()},
            repeat=repeat,
            until_zero=until_zero,
        )
        return _run(Pipeline("job", (step,)), params, engine, output)


def run_pipeline(
    file: str | os.PathLike[str],
    input: Data | Iterable[Data] = (),
    *,
    params: Mapping[str, object] | None = None,
    engine: EngineName = "local",
    output: str | os.PathLike[str] | None = None,
) -> Result:
    """Run the pipeline in a TOML file. `input` takes the place of the paths that it names."""
    pipeline = load_pipeline(Path(file), load_settings().limits)
    return _run(with_inputs(pipeline, paths) if (paths := _paths(input)) else pipeline, params, engine, output)


def _run(
    pipeline: Pipeline, params: Mapping[str, object] | None, engine: str, output: str | os.PathLike[str] | None
) -> Result:
    if engine not in ENGINES:
        raise InputError(f"engine must be {' or '.join(ENGINES)}.")
    pipeline = with_params(pipeline, {name: str(value) for name, value in (params or {}).items()})
    own = Path(tempfile.mkdtemp(prefix="wmr-result-", dir=scratch_folder()))
    results: list[JobResult | None] = []
    try:
        with Sandbox(for_owner=True) as sandbox:
            runner = Standalone(load_settings(), sandbox, engine, lambda _: None, lambda _, each: results.append(each))
            last = runner.run(pipeline, folder := Path(output or own).resolve())
        log = "".join(task.log for each in (*results, last) if each for task in each.tasks)
        if last.failure:
            error = JobFailed(last.failure)
            error.log = log
            raise error
    except BaseException:
        shutil.rmtree(own, ignore_errors=True)
        raise
    notes = tuple(note for each in (*results, last) if each for note in each.notes)
    result = Result(folder, dataclasses.replace(last, notes=notes), log)
    weakref.finalize(result, shutil.rmtree, own, ignore_errors=True)
    return result


def _paths(given: Data | Iterable[Data]) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(each) for each in given]


def _code(role: Role, source: Source, limits: Limits) -> str:
    if isinstance(source, os.PathLike):
        return load_source(Path(source), limits)
    if isinstance(source, str):
        if not any(map(str.isspace, source)):  # no program is one word
            return load_source(Path(source), limits)
        return textwrap.dedent(source)
    try:
        text = textwrap.dedent(inspect.getsource(source))
    except (OSError, TypeError):
        text = ""
    if not text.startswith(("def ", "class ")):
        raise InputError(
            f"The {role}'s source cannot be found. Define it with def in a file or a cell, or give a string."
        )
    return f"{text}\n{'Reducer' if inspect.isclass(source) else role.form} = {source.__name__}\n"

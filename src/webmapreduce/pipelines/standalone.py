"""Run a pipeline with no site, on its owner's own files: for `wmr run` and for scripts."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines import Watch
from webmapreduce.engines.output import move_output, require_empty
from webmapreduce.model.errors import InputError
from webmapreduce.model.job import InputFile
from webmapreduce.model.pipeline import Pipeline, Step
from webmapreduce.model.report import JobResult
from webmapreduce.model.units import printable
from webmapreduce.pipelines.engines import Engines
from webmapreduce.pipelines.runner import PipelineRun
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import Settings
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.locations import locate

STANDARD_INPUT = {"-": "/dev/stdin"}
FINGERPRINT = "_fingerprint"

Told = Callable[[Step, JobResult | None], None]  # of each step but the last; with None, if it was not run again


def scratch_folder() -> Path:
    """Not /tmp by default: it is often held in memory."""
    folders = (os.environ.get("TMPDIR", ""), "/var/tmp", "/tmp")
    return Path(next((folder for folder in folders if os.access(folder, os.W_OK | os.X_OK)), "."))


@dataclass(frozen=True)
class Standalone:
    settings: Settings
    sandbox: Sandbox
    engine: str
    watch: Watch
    told: Told
    keep_in: Path | None = None  # a folder for the earlier steps' outputs, which otherwise go with the run

    def run(self, pipeline: Pipeline, output: Path) -> JobResult:
        require_empty(output)
        with self.sandbox.scratch(scratch_folder()) as scratch:
            engines = Engines(self.settings, self.sandbox, scratch, (self.engine,))
            keeper = _Folders(pipeline, self.keep_in, self.told, self.sandbox)
            run = PipelineRun(pipeline, _files_at, engines, keeper, self.settings.limits, self.watch)
            return run.run(output)


def _files_at(path: str, encoding: str) -> list[InputFile]:
    try:
        return list_files(locate(STANDARD_INPUT.get(path, path)), path, encoding)
    except InputError as error:
        if path.startswith(("/shared/", "/users/", "/courses/")):
            raise InputError(
                f"{error} If this is a site's path, download the data and give it as the input."
            ) from error
        if not path.isprintable():
            raise InputError(f"{printable(str(error))} Write a path with / and not with \\.") from error
        raise


@dataclass(frozen=True)
class _Folders:
    pipeline: Pipeline
    folder: Path | None
    told: Told
    sandbox: Sandbox

    def recall(self, number: int, fingerprint: str) -> Path | None:
        if not self.folder or (step := self.pipeline.steps[number]).paths.count("-"):
            return None
        kept = self.folder / step.name
        if not (kept / FINGERPRINT).exists():
            require_empty(kept)
        elif (kept / FINGERPRINT).read_text() == fingerprint:
            self.told(step, None)
            return kept
        return None

    def keep(self, number: int, fingerprint: str, result: JobResult, output: Path) -> Path:
        step = self.pipeline.steps[number]
        self.told(step, result)
        if not self.folder or result.failure:
            return output
        kept = self.folder / step.name
        try:
            if (kept / FINGERPRINT).exists():
                shutil.rmtree(kept)
        except OSError as error:
            raise InputError(f"{kept} cannot be replaced: {error.strerror}.") from error
        (output / FINGERPRINT).write_text(fingerprint)
        move_output(output, kept, self.sandbox)
        return kept

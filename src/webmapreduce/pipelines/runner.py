"""Run a pipeline's steps in turn, and each step's rounds. Every job, however plain, comes this way."""

import hashlib
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from webmapreduce.engines import Watch
from webmapreduce.engines.comparison import check_combiner
from webmapreduce.engines.ledger import check_time
from webmapreduce.engines.output import move_output
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import Failure, InputError, LimitError, WmrError
from webmapreduce.model.job import InputFile, JobSpec
from webmapreduce.model.limits import Limits
from webmapreduce.model.pipeline import STEP, Pipeline, Step
from webmapreduce.model.report import WARNING, JobResult, Progress
from webmapreduce.model.units import plural, time_text
from webmapreduce.pipelines.engines import Engines
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.locations import AnyPath

ROUND = "round"  # a parameter that a step which repeats is given


class Keeper(Protocol):
    """Holds the outputs of the steps before the last. A fingerprint stands for a step's code, settings and input."""

    def recall(self, number: int, fingerprint: str) -> AnyPath | None:
        """The output of an earlier run that was just the same, if it is still there."""
        ...

    def keep(self, number: int, fingerprint: str, result: JobResult, output: Path) -> AnyPath:
        """Take a step's result. `output` exists unless the step failed. Returns where that output is now."""
        ...


@dataclass
class PipelineRun:
    pipeline: Pipeline
    files_at: Callable[[str, str], list[InputFile]]  # takes a path and an encoding
    engines: Engines
    keeper: Keeper
    limits: Limits
    watch: Watch
    test: bool = False
    identity: str = ""
    fingerprint: str = ""  # of the last step, once the run has reached it
    _outputs: dict[str, AnyPath] = field(default_factory=dict)

    def run(self, output: Path) -> JobResult:
        """The last step's result, or else the failure of an earlier one. `output` appears only on success."""
        self._began = time.monotonic()
        try:
            self.pipeline.check(self.limits)
            # A slip in the last step's path should not wait for the first step to end.
            wanted = ((path, step.encoding) for step in self.pipeline.steps for path in step.paths)
            self._data = {key: self._find(*key) for key in dict.fromkeys(wanted) if not key[0].startswith(STEP)}
            *earlier, last = self.pipeline.steps
            for number, step in enumerate(earlier):
                self._outputs[step.name] = self._output_of(number, step)
            job, self.fingerprint = self._job(last)
            result = self._rounds(len(earlier), last, job, output)
            return replace(result, notes=(*result.notes, *_unused(self.pipeline)))
        except WmrError as error:
            return JobResult(self._seconds(), (), error.failure)

    def _find(self, path: str, encoding: str) -> list[InputFile]:
        try:
            return self.files_at(path, encoding)
        except InputError as error:
            if (name := path.rpartition("/")[2]) in (step.name for step in self.pipeline.steps[:-1]):
                raise InputError(f"{error} For the output of that step, write {STEP}{name}.") from error
            raise

    def _output_of(self, number: int, step: Step) -> AnyPath:
        (job, fingerprint), output = self._job(step), self.engines.scratch / f"step-{number}"
        if recalled := self.keeper.recall(number, fingerprint):
            return recalled
        result = self._rounds(number, step, job, output)
        try:
            kept = self.keeper.keep(number, fingerprint, result, output)
        except WmrError as error:
            raise error.at(step.name) from error
        if result.failure:
            raise WmrError(result.failure)
        return kept

    def _job(self, step: Step) -> tuple[JobSpec, str]:
        """With its fingerprint."""

        def files(path: str, header: bool = False) -> list[InputFile]:
            if path.startswith(STEP):
                return _parts(self._outputs[name := path.removeprefix(STEP)], name)
            return [replace(file, header=header) for file in self._data[path, step.encoding]]

        inputs = tuple(file for path in step.inputs for file in files(path, step.skip_header))
        side_files = {name: tuple(files(path)) for name, path in step.files.items()}
        job = replace(step.job(self.limits), inputs=inputs, side_files=side_files, test=self.test)
        made_by = self.engines.name_for(job), catalogue_of(self.engines.settings).named(step.language).fingerprint
        # Whatever a step is called, and however its paths are spelled, the same work has the same fingerprint.
        work = (replace(step, name="", inputs=(), files={}), inputs, side_files, self.test, made_by)
        return job, hashlib.sha256(ascii(work).encode()).hexdigest()

    def _rounds(self, number: int, step: Step, job: JobSpec, output: Path) -> JobResult:
        began, repeats = time.monotonic(), step.repeat > 1
        before: Path | None = None
        for turn in range(1, step.repeat + 1):
            target = self.engines.scratch / f"step-{number}-round-{turn}" if repeats else output
            this = replace(job, params=job.params | {ROUND: str(turn)}) if repeats else job
            this = replace(this, inputs=tuple(_parts(before, step.name))) if before else this
            result = self._round(this, target, Progress(step=number, round=turn))
            if before:
                shutil.rmtree(before)
            before = target
            if result.failure or (step.until_zero and not result.measures.counters.get(step.until_zero)):
                break
        if result.failure:
            failure = replace(result.failure, step=self.pipeline.label(step), round=turn if repeats else 0)
            return replace(result, failure=failure, rounds=turn)
        if repeats:
            move_output(target, output, self.engines.sandbox)
        notes = (*result.notes, *_how_it_ended(step, turn, result))
        return replace(result, seconds=time.monotonic() - began, notes=notes, rounds=turn)

    def _round(self, job: JobSpec, output: Path, start: Progress) -> JobResult:
        def watch(progress: Progress) -> None:
            self._check_time(progress)
            self.watch(replace(progress, step=start.step, round=start.round))

        try:
            watch(start)
            engine = self.engines.choose(job)
            result = engine.run(replace(job, identity=self.identity), output, watch)
            if start.round == 1:
                result = check_combiner(
                    engine, job, result, output, self.engines.scratch / f"uncombined-{start.step}", watch
                )
        except WmrError as error:
            return JobResult(0, (), error.failure)
        return result

    def _check_time(self, progress: Progress) -> None:
        """Each job has its own limits. These hold for all the steps and rounds together."""
        limits = self.limits
        several = len(self.pipeline.steps) > 1 or self.pipeline.steps[0].repeat > 1
        test_seconds = 2 * limits.test_seconds * limits.clock_factor
        if several and self.test and self._seconds() > test_seconds:
            message = f"The test passed its limit of {time_text(test_seconds)} for all its steps and rounds."
            raise LimitError(Failure(message, hint="Test it with fewer rounds, or submit it as a standard job."))
        check_time(self._seconds(), limits, progress)

    def _seconds(self) -> float:
        return time.monotonic() - self._began


def _parts(output: AnyPath, step: str) -> list[InputFile]:
    """They are named after their step, so that a mapper can tell two steps' records apart."""
    return [replace(file, name=file.name.replace("/", ".")) for file in list_files(output, step)]


def _how_it_ended(step: Step, rounds: int, result: JobResult) -> list[str]:
    if not step.until_zero:
        return []
    if left := result.measures.counters.get(step.until_zero):
        cap = plural(rounds, "round")
        return [f'{WARNING} it stopped at its cap of {cap}, with the counter "{step.until_zero}" still at {left:,}.']
    unused = " If that is too soon, check the counter's spelling." if rounds == 1 else ""
    return [f'The counter "{step.until_zero}" was zero after {plural(rounds, "round")}.{unused}']


def _unused(pipeline: Pipeline) -> list[str]:
    """A program that asks for a parameter by another spelling gets its default, and all seems well."""
    code = "\n".join(source or "" for step in pipeline.steps for source in (step.mapper, step.reducer, step.combiner))
    names = dict.fromkeys(name for step in pipeline.steps for name in step.params)
    return [f'No program mentions the parameter "{name}". Check its spelling.' for name in names if name not in code]

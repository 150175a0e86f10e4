"""Take one claimed run to its end. Of all that it makes, only a verdict or the expected output is kept."""

import logging
from dataclasses import asdict, replace
from pathlib import Path

from django.db import transaction

from webmapreduce.engines import Watch
from webmapreduce.model.errors import Abandoned, Failure, HostError, WmrError
from webmapreduce.model.job import LOCAL, InputFile
from webmapreduce.model.limits import Limits
from webmapreduce.model.pipeline import Pipeline
from webmapreduce.model.report import JobResult, Progress
from webmapreduce.pipelines.engines import Engines
from webmapreduce.pipelines.runner import PipelineRun
from webmapreduce.storage.disk import Disk
from webmapreduce.storage.listing import list_files
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.access import may_enter
from webmapreduce.web.assignments.comparison import compare
from webmapreduce.web.assignments.models import Case, Run
from webmapreduce.web.datasets.shelf import shelving
from webmapreduce.web.jobs import languages, queue
from webmapreduce.web.jobs.attempt import OUR_FAULT, heartbeat
from webmapreduce.web.jobs.steps import pipeline_of

LEAST_SECONDS, TIME_FACTOR = 120, 30  # a student's run may take this long, or this many times as long as the solution
SPARE_LINES = 100_000  # an output that is far too long is wrong, and not worth sorting

logger = logging.getLogger(__name__)


class Forgetful:
    """Keeps a step's output only in scratch, and uses none again, so that no run learns from another."""

    def recall(self, number: int, fingerprint: str) -> None:
        return None

    def keep(self, number: int, fingerprint: str, result: JobResult, output: Path) -> Path:
        return output


def perform(run: Run) -> None:
    """Only a failure that the pipeline itself reports can be scored. Whatever is raised around it is ours."""
    try:
        with heartbeat(run) as watch, site.scratch() as scratch:
            result = _result(run, scratch, watch)
            if failure := result.failure:
                _fail(run, failure)
            elif run.work:
                _judge(run, result, scratch, watch)
            else:
                _keep_expected(run, result, scratch / "output")
    except Abandoned:
        pass
    except WmrError as error:
        queue.finish(run, replace(error.failure, ours=True))
    except Exception:
        if queue.finish(run, OUR_FAULT):  # or else it was withdrawn, and its files with it
            logger.exception("Run %s of an assignment failed through a fault of the server.", run.id)


def _fail(run: Run, failure: Failure) -> None:
    """With no verdict, it is tried again. A busy machine can run out the clock, which is scored the second time."""
    again = failure.ours or (_by_the_clock(failure) and not (run.failure and _by_the_clock(run.failure)))
    queue.finish(run, failure, passed=None if again else False)


def _by_the_clock(failure: Failure) -> bool:
    return failure.limit in ("clock_factor", "job_seconds")


def _result(run: Run, scratch: Path, watch: Watch) -> JobResult:
    case, settings = run.case, site.settings()
    pipeline = pipeline_of(case.assignment.title, run.work.steps if run.work else case.assignment.solution)
    _check_machine(run, pipeline)
    files = list_files(case.root, case.path)
    if sum(file.size for file in files) < case.size:
        raise HostError(f"The files of {case.label.lower()} are damaged. Remove it, and add it again.")

    def files_at(path: str, encoding: str) -> list[InputFile]:
        wanted = f"{case.path}{path.rstrip('/')}/"
        if found := [file for file in files if f"{file.name}/".startswith(wanted)]:
            return found
        raise WmrError(
            Failure(f"This input has no {path[1:]}.", hint="Read the whole folder, and not its files by name.")
        )

    # Always on this machine, where several reducers give the same lines in the same order as one.
    engines = Engines(settings, site.sandbox(), scratch, (LOCAL,), for_site=True)
    return PipelineRun(pipeline, files_at, engines, Forgetful(), _limits(run), watch).run(scratch / "output")


def _limits(run: Run) -> Limits:
    """Someone is waiting, and others behind them, so neither an endless loop nor a dawdler may hold a lane for long."""
    limits = site.settings().limits
    limits = replace(limits, stall_seconds=min(limits.stall_seconds, limits.test_seconds))
    if not run.work:
        return limits
    solved = run.case.runs.filter(work=None).first()
    took = (solved.ended - solved.started).total_seconds() if solved and solved.started and solved.ended else 0
    return replace(limits, job_seconds=min(limits.job_seconds, max(LEAST_SECONDS, round(TIME_FACTOR * took))))


def _check_machine(run: Run, pipeline: Pipeline) -> None:
    if site.owner_mode() and not may_enter(run.work.owner if run.work else run.case.owner):
        raise HostError("This machine has no sandbox, so it runs only its owner's code.")
    for step in pipeline.steps:
        languages.require(step.language)


def _judge(run: Run, result: JobResult, scratch: Path, watch: Watch) -> None:
    case, disk = run.case, Disk(scratch, site.settings().limits.disk_reserve_bytes)
    if result.output.records > 2 * case.expected_lines + SPARE_LINES:
        message = f"The output has {result.output.records:,} lines, where {case.expected_lines:,} are expected."
        queue.finish(run, Failure(message), passed=False)
        return
    found = compare(
        case.expected_root, scratch / "output", case.assignment.rules, scratch, disk, lambda: watch(Progress())
    )
    queue.finish(run, None, passed=not found, difference=found and asdict(found))


def _keep_expected(run: Run, result: JobResult, output: Path) -> None:
    size = result.output.size
    with shelving(output, here=True) as shelve, transaction.atomic():
        if size > quota.storage_of(run.case.owner).room:
            queue.finish(run, Failure(f"The output does not fit. {quota.make_room(run.case.owner)}"), passed=False)
        elif queue.finish(run, None, passed=True):
            figures = {"expected_lines": result.output.records, "expected_size": size}
            Case.objects.filter(id=run.case_id).update(expected=shelve(), **figures)

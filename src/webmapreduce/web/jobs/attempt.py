"""Run one claimed attempt at a job, and publish what came of it. Tests and standard jobs both come this way."""

import contextlib
import dataclasses
import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from django.db import DatabaseError, connection, transaction
from django.utils.text import slugify

from webmapreduce.engines import Engine, Watch
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots, slot_count
from webmapreduce.model.errors import Failure, InputError, Killed, WmrError
from webmapreduce.model.job import JobSpec, SortOrder
from webmapreduce.model.report import JobResult, Progress
from webmapreduce.storage.disk import sync
from webmapreduce.storage.paging import write_index
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.access import may_enter
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import queue, records
from webmapreduce.web.jobs.models import Job

HEARTBEAT_SECONDS = 0.25
OUTPUT = "output"
OUR_FAULT = Failure("The server failed while running this job. It is not your program's fault: tell its administrator.")

logger = logging.getLogger(__name__)

Turn = Callable[[Watch], AbstractContextManager[object]]


def run_attempt(job: Job, turn: Turn = contextlib.nullcontext) -> None:
    """`turn` may hold the job back. It calls the watch while it waits, so that the job can be killed."""
    try:
        with _heartbeat(job) as watch, turn(watch), site.scratch() as scratch:
            folder = scratch / "job"
            folder.mkdir()
            spec = _spec(job)
            result = _engine(job, scratch).run(spec, folder / OUTPUT, watch)
            _publish(job, _explain_quota(job, spec, result), folder)
    except WmrError as error:
        queue.finish(job, error.failure)
    except Exception:
        logger.exception("Job %s failed through a fault of the server.", job.id)
        queue.finish(job, OUR_FAULT)


def _engine(job: Job, scratch: Path) -> Engine:
    settings = site.settings()
    shared = None if job.test else settings.data / "locks/tasks"  # a test never waits for a standard job
    return LocalEngine(site.sandbox(), scratch, Slots(slot_count(settings), shared))


def _spec(job: Job) -> JobSpec:
    if not may_enter(job.owner):
        raise InputError("This account may not run jobs.")
    with transaction.atomic():  # a dataset may be being renamed
        job.refresh_from_db(fields=["input_paths"])
        files = tuple(file for path in job.input_paths for file in tree.files_at(job.owner, path))
    limits = site.settings().limits
    limits = dataclasses.replace(limits, output_bytes=min(limits.output_bytes, quota.storage_of(job.owner).room))
    order = SortOrder(job.sort)
    return JobSpec(job.language, job.mapper, job.reducer, files, order, job.maps, job.reduces, job.test, limits)


def _explain_quota(job: Job, spec: JobSpec, result: JobResult) -> JobResult:
    cut_short = result.failure and result.failure.limit == "output_bytes"
    if cut_short and spec.limits.output_bytes < site.settings().limits.output_bytes:
        return dataclasses.replace(result, failure=Failure(f"The output does not fit. {quota.make_room(job.owner)}"))
    return result


def _publish(job: Job, result: JobResult, folder: Path) -> None:
    size = job.size + records.save(result, folder)
    counters = result.counters
    if not result.failure:
        write_index(folder / OUTPUT)
    if not job.test:
        sync(folder)
    with transaction.atomic():
        if not queue.finish(job, result.failure, counters=dataclasses.asdict(counters), notes=result.notes, size=size):
            return
        if not result.failure:
            output = Dataset.objects.create(
                owner=job.owner,
                kind=Dataset.Kind.OUTPUT,
                path=f"{tree.output_folder(job.owner)}/{slugify(job.name)[:60].strip('-_') or 'job'}-{job.id}",
                location=str((job.folder / OUTPUT).relative_to(site.settings().data)),
                size=counters.reduce_output_bytes,
                lines=counters.reduce_output_records,
                files=1 if job.test else job.reduces,
            )
            Job.objects.filter(id=job.id).update(output=output)
        shutil.rmtree(job.folder, ignore_errors=True)  # left by an attempt that died just here
        folder.rename(job.folder)


@contextlib.contextmanager
def _heartbeat(job: Job) -> Iterator[Watch]:
    """Keep the lease, report progress, and learn of a kill, in a thread that no long step can hold up."""
    done, unwanted = threading.Event(), threading.Event()
    latest = Progress()

    def watch(progress: Progress) -> None:
        nonlocal latest
        latest = progress
        if unwanted.is_set():
            raise Killed

    def beat() -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                if not queue.renew(job, latest):
                    unwanted.set()
            except DatabaseError:
                logger.exception("Job %s could not renew its lease.", job.id)
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield watch
    finally:
        done.set()

"""Run one claimed attempt at a job to its end. Tests and standard jobs both come this way."""

import contextlib
import dataclasses
import itertools
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from django.db import DatabaseError, connection, transaction

from webmapreduce.engines import Engine, Watch
from webmapreduce.engines.comparison import check_combiner
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots, slot_count
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.errors import Failure, InputError, Killed, WmrError
from webmapreduce.model.job import JobSpec
from webmapreduce.model.report import Progress
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.access import may_enter
from webmapreduce.web.datasets import tree
from webmapreduce.web.jobs import queue
from webmapreduce.web.jobs.models import Job
from webmapreduce.web.jobs.publish import OUTPUT, does_not_fit, publish

HEARTBEAT_SECONDS = 0.25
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
            engine = _engine(job, scratch)
            result = engine.run(spec, folder / OUTPUT, watch)
            result = check_combiner(engine, spec, result, folder / OUTPUT, scratch / "uncombined", watch)
            quota_is_the_limit = spec.limits.output_bytes < site.settings().limits.output_bytes
            if result.failure and result.failure.limit == "output_bytes" and quota_is_the_limit:
                result = dataclasses.replace(result, failure=does_not_fit(job))
            publish(job, result, folder)
    except WmrError as error:
        queue.finish(job, error.failure)
    except Exception:
        logger.exception("Job %s failed through a fault of the server.", job.id)
        queue.finish(job, OUR_FAULT)


def _engine(job: Job, scratch: Path) -> Engine:
    settings = site.settings()
    shared = None if job.test else settings.data / "locks/tasks"  # a test never waits for a standard job
    return LocalEngine(site.sandbox(), scratch, Slots(slot_count(settings), shared), catalogue_of(settings))


def _spec(job: Job) -> JobSpec:
    if not may_enter(job.owner):
        raise InputError("This account may not run jobs.")
    with transaction.atomic():  # a dataset may be being renamed
        job.refresh_from_db(fields=["input_paths"])
        places = [place for path in job.input_paths for place in tree.find(job.owner, path)]
    limits = site.settings().limits
    files = tuple(itertools.islice(tree.files_in(places), limits.input_files + 1))  # one too many is refused
    limits = dataclasses.replace(limits, output_bytes=min(limits.output_bytes, quota.storage_of(job.owner).room))
    return dataclasses.replace(job.spec(limits), inputs=files, test=job.test)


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

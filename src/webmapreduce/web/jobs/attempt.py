"""Run one claimed attempt at a job to its end. Tests, standard jobs and pipelines all come this way."""

import contextlib
import dataclasses
import itertools
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from django.db import DatabaseError, connection, transaction

from webmapreduce.engines import Watch
from webmapreduce.model.errors import Abandoned, Failure, InputError, WmrError
from webmapreduce.model.job import InputFile
from webmapreduce.model.report import Progress
from webmapreduce.pipelines.engines import Engines
from webmapreduce.pipelines.runner import PipelineRun
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.access import may_enter
from webmapreduce.web.datasets import tree
from webmapreduce.web.jobs import cluster, queue
from webmapreduce.web.jobs.keeper import StepKeeper
from webmapreduce.web.jobs.models import Job, Queued
from webmapreduce.web.jobs.publish import publish

HEARTBEAT_SECONDS = 0.25
OUR_FAULT = Failure(
    "The server failed while running this job. It is not your program's fault: tell its administrator.", ours=True
)

logger = logging.getLogger(__name__)

Turn = Callable[[Watch], AbstractContextManager[object]]


def run_attempt(job: Job, turn: Turn = contextlib.nullcontext) -> None:
    """`turn` may hold the job back. It calls the watch while it waits, so that the job can be killed."""
    try:
        with heartbeat(job) as watch, turn(watch), site.scratch() as scratch:
            run = _run_of(job, scratch, watch)
            with cluster.in_use(job):
                result = run.run(scratch / "output")
            publish(job, result, scratch / "output", run.fingerprint)
    except Abandoned:
        pass
    except WmrError as error:
        queue.finish(job, error.failure)
    except Exception:
        logger.exception("Job %s failed through a fault of the server.", job.id)
        queue.finish(job, OUR_FAULT)


def _run_of(job: Job, scratch: Path, watch: Watch) -> PipelineRun:
    if not may_enter(job.owner):
        raise InputError("This account may not run jobs.")
    with transaction.atomic():  # a dataset may be being renamed
        job.refresh_from_db(fields=["input_paths", "side_files", "earlier_steps"])
        pipeline = job.pipeline()
        places = {path: tree.find(job.owner, path) for path in pipeline.data_paths}
    settings = site.settings()

    def files_at(path: str, encoding: str) -> list[InputFile]:
        return list(itertools.islice(tree.files_in(places[path]), limits.input_files + 1))  # one too many is refused

    room = quota.storage_of(job.owner).room
    limits = dataclasses.replace(settings.limits, output_bytes=min(settings.limits.output_bytes, room))
    engines = Engines(settings, site.sandbox(), scratch, cluster.engines_for(job), for_site=True)
    return PipelineRun(pipeline, files_at, engines, StepKeeper(job), limits, watch, job.test, cluster.identity(job))


@contextlib.contextmanager
def heartbeat(job: Queued) -> Iterator[Watch]:
    """Keep the lease, report progress, and learn of a kill, in a thread that no long step can hold up."""
    done = threading.Event()
    latest = Progress()
    ending: type[BaseException] | None = None

    def watch(progress: Progress) -> None:
        nonlocal latest
        latest = progress
        if ending:
            raise ending

    def beat() -> None:
        nonlocal ending
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                ending = queue.renew(job, latest)
            except DatabaseError:
                logger.exception("%s %s could not renew its lease.", type(job).__name__, job.pk)
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield watch
    finally:
        done.set()

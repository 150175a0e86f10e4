"""Run one claimed attempt at a job to its end. Tests, standard jobs and pipelines all come this way."""

import contextlib
import dataclasses
import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from django.db import DatabaseError, connection, transaction

from webmapreduce.engines import Watch
from webmapreduce.model.errors import Abandoned, Failure, InputError, WmrError
from webmapreduce.model.job import InputFile
from webmapreduce.model.pipeline import Pipeline
from webmapreduce.model.report import Progress
from webmapreduce.pipelines.runner import PipelineRun
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.access import may_enter
from webmapreduce.web.database.outages import OUTAGES, outage_text
from webmapreduce.web.datasets import tree
from webmapreduce.web.jobs import cluster, queue
from webmapreduce.web.jobs.keeper import StepKeeper
from webmapreduce.web.jobs.models import Job, Queued
from webmapreduce.web.jobs.publish import publish

HEARTBEAT_SECONDS, RENEW_SECONDS = 0.25, 2
OUR_FAULT = Failure(
    "The server failed while running this job. It is not your program's fault: tell its administrator.", ours=True
)

logger = logging.getLogger(__name__)

Turn = Callable[[Watch], AbstractContextManager[object]]


def run_attempt(job: Job, turn: Turn = contextlib.nullcontext) -> None:
    """`turn` may hold the job back. It calls the watch while it waits, so that the job can be killed."""
    try:
        _run_to_its_end(job, turn)
    except OUTAGES as error:
        logger.error("Job %s lost the database, and goes back to the queue: %s", job.id, error)
        cause = Failure(f"{outage_text(error)} Tell its administrator.", ours=True)
        with contextlib.suppress(*OUTAGES):  # then its lease will run out
            queue.release(job, crashed=True, cause=cause)


def _run_to_its_end(job: Job, turn: Turn) -> None:
    try:
        with heartbeat(job) as watch, turn(watch), site.scratch() as scratch:
            run = _run_of(job, scratch, watch)
            result = run.run(scratch / "output")
            publish(job, result, scratch / "output", run.fingerprint)
        if not job.test:
            cluster.clear_away(cluster.left_behind().filter(id=job.id))
    except Abandoned:
        pass
    except OUTAGES:
        raise
    except WmrError as error:
        queue.finish(job, error.failure)
    except Exception:
        logger.exception("Job %s failed through a fault of the server.", job.id)
        queue.finish(job, OUR_FAULT)


def _run_of(job: Job, scratch: Path, watch: Watch) -> PipelineRun:
    if not may_enter(job.owner):
        raise InputError("This account may not run jobs.")
    try:
        pipeline, places = _located(job)
    except InputError:  # a dataset may have just been renamed
        with transaction.atomic():
            job.refresh_from_db(fields=["input_paths", "side_files", "earlier_steps"])
            pipeline, places = _located(job)
    settings = site.settings()

    def files_at(path: str, encoding: str) -> list[InputFile]:
        return list(itertools.islice(tree.files_in(places[path]), limits.input_files + 1))  # one too many is refused

    room = quota.storage_of(job.owner).room
    limits = dataclasses.replace(settings.limits, output_bytes=min(settings.limits.output_bytes, room))
    engines = cluster.engines_for(job, scratch)
    return PipelineRun(pipeline, files_at, engines, StepKeeper(job), limits, watch, job.test, cluster.identity(job))


def _located(job: Job) -> tuple[Pipeline, dict[str, list[tree.Place]]]:
    pipeline = job.pipeline()
    return pipeline, {path: tree.find(job.owner, path, ask_store=False) for path in pipeline.data_paths}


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
        reported, renew_at = latest, time.monotonic() + RENEW_SECONDS
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                # Writes take turns, so a job with nothing new to tell only reads.
                if (progress := latest) != reported or time.monotonic() > renew_at:
                    queue.renew(job, progress)
                    reported, renew_at = progress, time.monotonic() + RENEW_SECONDS
                ending = queue.ending_of(job)
            except DatabaseError:
                logger.exception("%s %s could not renew its lease.", type(job).__name__, job.pk)
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield watch
    finally:
        done.set()

"""End an attempt: its row, its folder and its output appear together, within its owner's quota."""

import contextlib
import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from django.db import transaction
from django.utils.text import slugify

from webmapreduce.model.errors import Failure
from webmapreduce.model.report import JobResult
from webmapreduce.storage.disk import footprint, sync
from webmapreduce.storage.paging import write_index
from webmapreduce.web import quota, site
from webmapreduce.web.datasets import tree
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.datasets.shelf import placing, shelving
from webmapreduce.web.jobs import queue, records
from webmapreduce.web.jobs.models import Job


def publish(job: Job, result: JobResult, output: Path, fingerprint: str, row: Callable[[], Job] | None = None) -> Job:
    """`output` is in scratch. Given `row`, the result belongs to the row that it makes, within the same transaction."""
    folder = output.with_name(f"{output.name}-records")
    folder.mkdir()
    kept = records.save(result, folder)
    if not job.test:
        sync(folder)
    if not result.failure:
        write_index(output)
    size = footprint(result.output.size, len(result.writers))
    with (
        contextlib.nullcontext() if result.failure else shelving(output, brief=job.test) as shelve,
        transaction.atomic(),
    ):
        job, room = row() if row else job, quota.storage_of(job.owner).room
        if _quota_is_the_cause(result, size, room):
            message = f"The output does not fit. {quota.make_room(job.owner)}"
            step, turn = (result.failure.step, result.failure.round) if result.failure else ("", 0)
            result = replace(result, failure=Failure(message, step=step, round=turn))
        if kept > room - (0 if result.failure else size):
            note = f"There was no room for this job's logs and trace. {quota.make_room(job.owner)}"
            result, kept = replace(result, notes=(*result.notes, note)), 0
            records.remove(folder)
        if queue.finish(
            job, result.failure, footprint=job.footprint + kept, fingerprint=fingerprint, **_figures(job, result)
        ):
            if shelve and not result.failure:
                Job.objects.filter(id=job.id).update(output=_new_output(job, result, shelve(), size))
            shutil.rmtree(job.folder, ignore_errors=True)  # left by an attempt that died just here
            placing(job.location)
            folder.rename(job.folder)
        if row:
            job.refresh_from_db()
    return job


def _quota_is_the_cause(result: JobResult, size: int, room: int) -> bool:
    """A job's limit on its output is lowered to its owner's room."""
    if result.failure:
        return result.failure.limit == "output_bytes" and room < site.settings().limits.output_bytes
    return size > room


def _figures(job: Job, result: JobResult) -> dict[str, object]:
    figures = {"counters": asdict(result.counters), "measures": asdict(result.measures)}
    return {**figures, "notes": result.notes, "rounds": result.rounds} | queue.news_of(job, result.application)


def _new_output(job: Job, result: JobResult, location: str, size: int) -> Dataset:
    return Dataset.objects.create(
        owner=job.owner,
        kind=Dataset.Kind.OUTPUT,
        path=f"{tree.output_folder(job.owner)}/{slugify(job.name)[:60].strip('-_') or 'job'}-{job.id}",
        location=location,
        size=result.output.size,
        footprint=size,
        lines=result.output.records,
        files=len(result.writers),
    )

"""End an attempt: its row, its folder and its output appear together, within its owner's quota."""

import shutil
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
from webmapreduce.web.jobs import queue, records
from webmapreduce.web.jobs.models import Job

OUTPUT = "output"


def publish(job: Job, result: JobResult, folder: Path) -> None:
    """`folder` is in scratch, and holds the output if there is one."""
    if not result.failure:
        write_index(folder / OUTPUT)
    kept = records.save(result, folder)
    if not job.test:
        sync(folder)
    with transaction.atomic():
        room = quota.storage_of(job.owner).room
        if not result.failure and _output_footprint(job, result) > room:
            result = replace(result, failure=does_not_fit(job))
            shutil.rmtree(folder / OUTPUT)
        if kept > room - (0 if result.failure else _output_footprint(job, result)):
            note = f"There was no room for this job's logs and trace. {quota.make_room(job.owner)}"
            result, kept = replace(result, notes=(*result.notes, note)), 0
            records.remove(folder)
        changes = {
            "counters": asdict(result.counters),
            "measures": asdict(result.measures),
            "notes": result.notes,
            "footprint": job.footprint + kept,
        }
        if queue.finish(job, result.failure, **changes):
            if not result.failure:
                Job.objects.filter(id=job.id).update(output=_new_output(job, result))
            shutil.rmtree(job.folder, ignore_errors=True)  # left by an attempt that died just here
            folder.rename(job.folder)


def does_not_fit(job: Job) -> Failure:
    return Failure(f"The output does not fit. {quota.make_room(job.owner)}")


def _output_footprint(job: Job, result: JobResult) -> int:
    return footprint(result.counters.reduce_output_bytes, job.parts)


def _new_output(job: Job, result: JobResult) -> Dataset:
    return Dataset.objects.create(
        owner=job.owner,
        kind=Dataset.Kind.OUTPUT,
        path=f"{tree.output_folder(job.owner)}/{slugify(job.name)[:60].strip('-_') or 'job'}-{job.id}",
        location=str((job.folder / OUTPUT).relative_to(site.settings().data)),
        size=result.counters.reduce_output_bytes,
        footprint=_output_footprint(job, result),
        lines=result.counters.reduce_output_records,
        files=job.parts,
    )

"""Keep track of the site's jobs on Hadoop, where they go on running if their worker stops."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from webmapreduce.engines import Engine
from webmapreduce.model.errors import WmrError
from webmapreduce.model.job import HADOOP, JobSpec
from webmapreduce.pipelines.engines import Engines
from webmapreduce.web import site
from webmapreduce.web.jobs import queue
from webmapreduce.web.jobs.models import Job

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class MarkingEngines(Engines):
    """Marks a job's row before anything of it goes to the cluster. The mark stays until all of that has gone."""

    row: Job

    def choose(self, job: JobSpec) -> Engine:
        if self.name_for(job) == HADOOP:
            queue.held(self.row).update(on_cluster=True)
        return super().choose(job)


def engines_for(job: Job, scratch: Path) -> Engines:
    """The user's choice holds only while the site offers it."""
    offered = site.settings().engine_names
    allowed = (job.engine,) if job.engine in offered else offered
    return MarkingEngines(site.settings(), site.sandbox(), scratch, allowed, for_site=True, row=job)


def identity(job: Job) -> str:
    """Two sites may share a cluster, and a site that was restored from a backup uses some ids again."""
    return f"{job.id}-{salted_hmac('cluster', job.created.isoformat(), algorithm='sha256').hexdigest()[:8]}"


def left_behind() -> QuerySet[Job]:
    """Jobs that have ended, but may have files or even tasks on the cluster."""
    return Job.objects.filter(on_cluster=True).exclude(state__in=Job.ACTIVE)


def clear_away(jobs: QuerySet[Job]) -> None:
    """What fails is tried again later, until the job's tasks must have reached their own time limit."""
    for job in jobs:
        from webmapreduce.engines.hadoop.workplace import Workplace  # slow to import

        try:
            Workplace.of(identity(job), site.settings(), own=False).abandon()
        except (WmrError, OSError) as error:
            logger.error("Job %s may have left something on the cluster: %s", job.id, error)
            if job.ended and timezone.now() < job.ended + timedelta(seconds=site.settings().limits.job_seconds):
                continue
        Job.objects.filter(id=job.id).update(on_cluster=False)

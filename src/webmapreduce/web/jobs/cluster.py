"""Keep track of the site's jobs on Hadoop, where they go on running if their worker stops."""

import contextlib
import logging
from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from webmapreduce.model.errors import WmrError
from webmapreduce.pipelines.engines import HADOOP
from webmapreduce.web import site
from webmapreduce.web.jobs.models import Job

logger = logging.getLogger(__name__)


def engines_for(job: Job) -> tuple[str, ...]:
    """The user's choice holds only while the site offers it."""
    offered = site.settings().engine_names
    return (job.engine,) if job.engine in offered else offered


def identity(job: Job) -> str:
    """Two sites may share a cluster, and a site that was restored from a backup uses some ids again."""
    return f"{job.id}-{salted_hmac('cluster', job.created.isoformat(), algorithm='sha256').hexdigest()[:8]}"


@contextlib.contextmanager
def in_use(job: Job) -> Iterator[None]:
    """The mark stays if this process does not get to the end of the block."""
    row = Job.objects.filter(id=job.id, attempt=job.attempt)
    may_use = not job.test and HADOOP in engines_for(job)
    if may_use:
        row.update(on_cluster=True)
    yield
    if may_use and not job.on_cluster:  # or this attempt may have ended before it found the earlier one's work
        row.update(on_cluster=False)


def left_behind() -> QuerySet[Job]:
    """Jobs that ended, as by a kill, while no worker was following them."""
    return Job.objects.filter(on_cluster=True).exclude(state__in=Job.ACTIVE)


def stop_those_left_behind() -> None:
    from webmapreduce.engines.hadoop.workplace import Workplace

    for job in left_behind():
        if Job.objects.filter(id=job.id, on_cluster=True).update(on_cluster=False):
            try:
                Workplace.of(identity(job), site.settings(), own=False).abandon()
            except (WmrError, OSError) as error:
                logger.error("Job %s may still be running on the cluster: %s", job.id, error)

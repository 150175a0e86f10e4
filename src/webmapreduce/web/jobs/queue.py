"""The job table as a fair queue, with fenced claims.

Whoever runs a job holds a lease on one numbered attempt. Every later change is conditional on that number,
so a process that has lost its lease can change nothing. Assignments' runs take leases in the same way.
"""

from collections import Counter
from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from webmapreduce.model.errors import Abandoned, Failure, Killed
from webmapreduce.model.report import Application, Phase, Progress
from webmapreduce.web.jobs.models import Job, Queued

LEASE = timedelta(seconds=10)
MOST_CRASHES = 3
CRASHED = Failure(
    f"The server stopped while running this job, {MOST_CRASHES} times over. Tell its administrator.", ours=True
)


def line() -> list[int]:
    """The waiting standard jobs, in the order of their turns.

    Each user's first job comes before anyone's second, and the user who has waited longest since a turn is first.
    """
    standard = Job.objects.filter(test=False)
    waiting = list(standard.filter(state=Job.State.QUEUED).order_by("id").values_list("id", "owner_id"))
    if not waiting:
        return []
    ahead = Counter(standard.filter(state=Job.State.RUNNING).values_list("owner_id", flat=True))
    theirs = standard.filter(owner_id__in={owner for _, owner in waiting}, started__isnull=False)
    last_turn = {owner: time.timestamp() for owner, time in theirs.values_list("owner_id").annotate(Max("started"))}
    places = {}
    for number, owner in waiting:
        places[number] = ahead[owner], last_turn.get(owner, 0), number
        ahead[owner] += 1
    return sorted(places, key=places.__getitem__)


def place_of(job: Job) -> int | None:
    waiting = line() if job.state == Job.State.QUEUED else []
    return waiting.index(job.id) + 1 if job.id in waiting else None


def claim_next(*, standard: bool = True) -> Job | None:
    """A test that lost its process, or else the first job in line whose user has none running."""
    if not Job.objects.filter(state=Job.State.QUEUED).exists():
        return None
    with transaction.atomic():
        job = Job.objects.filter(state=Job.State.QUEUED, test=True).first()
        if not job and standard:
            busy = Job.objects.filter(state=Job.State.RUNNING, test=False).values("owner_id")
            job = Job.objects.filter(id__in=line()[:1]).exclude(owner_id__in=busy).first()
        return job if job and claim(job) else None


def claim(job: Queued) -> bool:
    now = timezone.now()
    changes = {"state": Job.State.RUNNING, "attempt": job.attempt + 1, "started": now, "lease": now + LEASE}
    claimed = _row(job).filter(state=Job.State.QUEUED).update(**changes)
    job.refresh_from_db()
    return bool(claimed)


def renew(job: Queued, progress: Progress) -> None:
    news = news_of(job, progress.application) if isinstance(job, Job) else {}
    changes = {"lease": timezone.now() + LEASE, "progress": _shares(progress)} | news
    held(job).update(**changes)


def ending_of(job: Queued) -> type[Killed | Abandoned] | None:
    """What the attempt should end with, unless it should go on."""
    flags = list(held(job).values_list("kill_requested", flat=True))
    return Abandoned if not flags else Killed if flags[0] else None


def news_of(job: Job, application: Application | None) -> dict[str, Any]:
    """An attempt that has found an earlier one's application knows less about it than the row does."""
    known = (job.application or {}).get("id")
    return {"application": asdict(application)} if application and application.id != known else {}


@transaction.atomic
def finish(job: Queued, failure: Failure | None, **changes: Any) -> bool:
    """Whether the attempt still held the job, and so has ended it."""
    if failure and held(job).filter(kill_requested=True).exists():
        killed = replace(Killed().failure, step=failure.step, round=failure.round)
        changes |= {"state": Job.State.KILLED, "error": asdict(killed)}
    elif failure:
        changes |= {"state": Job.State.FAILED, "error": asdict(failure)}
    else:
        last_step = len(job.earlier_steps) if isinstance(job, Job) else 0
        done = _shares(Progress(Phase.REDUCE, 1, 1, 1, last_step))
        changes |= {"state": Job.State.SUCCEEDED, "progress": done, "error": None}
    return bool(held(job).update(ended=timezone.now(), lease=None, **changes))


@transaction.atomic
def release(job: Queued, *, crashed: bool, cause: Failure = CRASHED) -> None:
    """The attempt's process has gone. If it had not ended the job, the job waits for another."""
    if held(job).filter(kill_requested=True).exists() or job.crashes + crashed >= MOST_CRASHES:
        finish(job, cause)
    else:
        held(job).update(state=Job.State.QUEUED, lease=None, progress={}, crashes=F("crashes") + int(crashed))


@transaction.atomic
def release_expired(kind: type[Queued] = Job) -> None:
    for job in kind._default_manager.filter(state=Job.State.RUNNING, lease__lt=timezone.now()):
        release(job, crashed=True)


@transaction.atomic
def kill(job: Job) -> None:
    row = Job.objects.filter(id=job.id)
    row.filter(state=Job.State.QUEUED).update(
        state=Job.State.KILLED, error=asdict(Killed().failure), ended=timezone.now()
    )
    row.filter(state=Job.State.RUNNING).update(kill_requested=True)


def held(job: Queued) -> QuerySet[Queued]:
    return _row(job).filter(state=Job.State.RUNNING)


def _row(job: Queued) -> QuerySet[Queued]:
    return type(job)._default_manager.filter(pk=job.pk, attempt=job.attempt)


def _shares(progress: Progress) -> dict[str, Any]:
    return asdict(replace(progress, application=None))

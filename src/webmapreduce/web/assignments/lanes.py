"""Which run goes next.

Runs have their own share of the worker, so none waits for a standard job. Hidden ones have another share again, so
that no student's check waits for a hidden run, and so measures it.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from webmapreduce.web.assignments.models import Run
from webmapreduce.web.jobs import queue

SLOW = timedelta(seconds=3)  # a run that has taken this long no longer holds up the next
SLOW_FACTOR = 3  # with the slow ones, a lane holds this many times its width
FIRST_RETRY, MOST_DOUBLINGS = timedelta(seconds=5), 8

Turn = tuple[bool, int | None, int | None]  # whether it is in the hidden lane; whose it is, or which case's solution


def claim_next(running: Sequence[Run] = (), width: int = 1) -> Run | None:
    """`running` are this worker's own. Each student has one run at a time in each lane, and regrades come last."""
    if not Run.objects.filter(state=Run.State.QUEUED).exists():
        return None
    lanes = {hidden for hidden in (False, True) if _has_room([x for x in running if _is_hidden(x) == hidden], width)}
    columns = "id", "case__hidden", "work__owner", "case"
    busy = {_turn(*row[1:]) for row in Run.objects.filter(state=Run.State.RUNNING).values_list(*columns)}
    waiting = Run.objects.filter(Q(work=None) | ~Q(case__expected=""), state=Run.State.QUEUED)
    unseen = Q(case__hidden=True, work__isnull=False)
    for hidden in sorted(lanes):
        # A regrade queues a whole class at once, and nobody is watching those.
        for row in waiting.filter(unseen if hidden else ~unseen).order_by("is_regrade", "id").values_list(*columns):
            if _turn(*row[1:]) not in busy:
                return _claim(row[0])
    return None


@transaction.atomic
def _claim(number: int) -> Run | None:
    run = Run.objects.filter(id=number).first()
    if not run or not queue.claim(run):
        return None
    return Run.objects.select_related("case__assignment", "work").get(id=number)


def _turn(hidden: bool, owner: int | None, case: int) -> Turn:
    return (hidden, owner, None) if owner else (False, None, case)


def _is_hidden(run: Run) -> bool:
    return bool(run.work_id) and run.case.hidden


def _has_room(running: Sequence[Run], width: int) -> bool:
    fresh = sum(bool(run.started and timezone.now() - run.started < SLOW) for run in running)
    return fresh < width and len(running) < SLOW_FACTOR * width


@transaction.atomic
def retry_faults() -> None:
    """A run that ended with no verdict was lost, met a fault or ran out of time. It waits twice as long each time."""
    for run in Run.objects.filter(passed=None).exclude(state__in=Run.ACTIVE):
        if run.ended and timezone.now() >= run.ended + FIRST_RETRY * 2 ** min(run.attempt - 1, MOST_DOUBLINGS):
            Run.objects.filter(id=run.id).update(state=Run.State.QUEUED, crashes=0, progress={})

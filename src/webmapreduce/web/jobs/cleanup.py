"""Remove what has had its time, and what faults have left behind."""

import contextlib
import shutil
import time
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Q
from django.utils import timezone

from webmapreduce.sandbox.folders import remove_abandoned
from webmapreduce.web import site
from webmapreduce.web.accounts.models import Link, LoginFailure
from webmapreduce.web.assignments.models import Case
from webmapreduce.web.datasets import shelf
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import actions
from webmapreduce.web.jobs.models import Job, Submission

TESTS_KEPT = timedelta(days=7)
DAY = timedelta(days=1)
AT_ONE_GO = 1000  # so that the worker is soon back at the queue


def clean_up() -> None:
    now, settings = timezone.now(), site.settings()
    actions.delete_all(
        Job.objects.filter(test=True, is_step=False, created__lt=now - TESTS_KEPT).order_by("id")[:AT_ONE_GO]
    )
    Link.objects.filter(expires__lt=now).delete()
    LoginFailure.objects.filter(time__lt=now - DAY).delete()
    Submission.objects.filter(time__lt=now - DAY).delete()
    SessionStore.clear_expired()
    too_old = time.time() - DAY.total_seconds() - settings.limits.job_seconds
    for folder in (*settings.data.glob("scratch/*"), *settings.data.glob("views/*/*")):
        with contextlib.suppress(FileNotFoundError):
            if folder.stat().st_mtime < too_old:
                shutil.rmtree(folder, ignore_errors=True)


def clean_up_after_faults() -> None:
    remove_abandoned(site.settings().data / "scratch")
    shelf.settle(_in_use)


def _in_use(location: str) -> bool:
    if location.startswith("jobs/"):
        return Job.objects.filter(id=int(location.removeprefix("jobs/"))).exclude(state__in=Job.ACTIVE).exists()
    cases = Case.objects.filter(Q(location=location) | Q(expected=location))
    return Dataset.objects.filter(location=location).exists() or cases.exists()

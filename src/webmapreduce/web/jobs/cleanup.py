"""Remove what has had its time."""

import contextlib
import shutil
import time
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from webmapreduce.web import site
from webmapreduce.web.accounts.models import Link, LoginFailure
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
    # Supervisors remove scratch folders, unless the whole machine stopped.
    too_old = time.time() - DAY.total_seconds() - settings.limits.job_seconds
    for folder in (*settings.data.glob("scratch/*"), *settings.data.glob("views/*/*")):
        with contextlib.suppress(FileNotFoundError):
            if folder.stat().st_mtime < too_old:
                shutil.rmtree(folder, ignore_errors=True)

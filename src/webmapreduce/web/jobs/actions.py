"""What users do with jobs and configurations, whether from a page or through the API."""

import contextlib
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from webmapreduce.model.errors import InputError, LimitError, QuotaError
from webmapreduce.model.pipeline import STEP, Pipeline
from webmapreduce.model.units import plural
from webmapreduce.web import quota, site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.courses.access import Needs, course_named, courses_of
from webmapreduce.web.courses.models import Course
from webmapreduce.web.datasets import store, tree
from webmapreduce.web.datasets.shelf import discard
from webmapreduce.web.jobs import languages, queue, tester
from webmapreduce.web.jobs.forms import Draft, Input, Typed
from webmapreduce.web.jobs.inputs import datasets_behind
from webmapreduce.web.jobs.models import Configuration, Job
from webmapreduce.web.jobs.steps import footprint_of, pipeline_of, with_paths
from webmapreduce.web.rates import check_rate

MOST_INPUTS, MOST_VERSIONS = 100, 50
MOST_SLOW_TESTS, SLOW_TEST = 4, timedelta(seconds=5)
KILL_WAIT_SECONDS = 1

Row = TypeVar("Row", Job, Configuration)


def jobs_for(user: User, *, to_change: bool = False) -> QuerySet[Job]:
    """The jobs that a user may see, or kill and delete. A course's staff can only see its jobs."""
    if user.is_admin:
        return Job.objects.all()
    return (
        user.jobs.all()
        if to_change
        else Job.objects.filter(Q(owner=user) | Q(course__in=courses_of(user, Needs.STAFF)))
    )


def history_of(user: User) -> QuerySet[Job]:
    """Newest first. A pipeline's steps are found through it."""
    return user.jobs.filter(is_step=False).select_related("output", "course").defer(*Job.CODE).order_by("-id")


def job_for(user: User, job_id: int, *, to_change: bool = False) -> Job:
    """Every open page asks this twice a second, so the commonest case has the simplest query."""
    job = get_object_or_404(Job, id=job_id)
    return job if job.owner_id == user.id else get_object_or_404(jobs_for(user, to_change=to_change), id=job_id)


def submit(user: User, draft: Draft, *, test: bool) -> Job:
    """A test starts at once, in this process."""
    _check_rate(user, test)
    course = course_named(user, draft.course)
    job = Job(owner=user, course=course, test=test, **settled(user, draft, course))
    with transaction.atomic():
        _check_rate(user, test)
        _insert(job)
        user.submissions.create(test=test)
        if test:
            queue.claim(job)
    if test:
        tester.start(job)
    return job


def save(user: User, draft: Draft) -> Configuration:
    return _make_current(Configuration(owner=user, **settled(user, draft)), _insert)


def restore(version: Configuration) -> Configuration:
    """A copy of an earlier version becomes the current one, even if its input has been deleted since."""

    def insert(copy: Configuration) -> None:
        quota.check_storage(copy.owner, copy.footprint)
        copy.save()
        copy.datasets.set(version.datasets.all())

    return _make_current(Configuration(owner=version.owner, footprint=version.footprint, **version.settings()), insert)


def kill(job: Job) -> None:
    """Waits a moment, so that the answer can usually say that the job has ended."""
    queue.kill(job)
    tester.wait(job, KILL_WAIT_SECONDS)


@transaction.atomic
def delete(job: Job) -> None:
    """A pipeline's steps go with it, but for those that another has used."""
    job.refresh_from_db()
    if job.active:
        raise InputError("This job has not ended. Kill it first.")
    if job.on_cluster and job.failure and job.application:
        raise InputError("This job is still being stopped on the cluster. Try again in a few seconds.")
    if job.output:
        store.remove(job.output)
    steps = [link.step_id for link in job.links.all()]
    Job.objects.filter(id=job.id).delete()
    discard(job.location)
    delete_all(Job.objects.filter(id__in=steps, is_step=True, uses=None))


def delete_all(jobs: QuerySet[Job]) -> int:
    """Passes over any that is running, or whose output a job is reading. Returns how many went."""
    count = 0
    for job in jobs.only("id"):
        with contextlib.suppress(InputError, Job.DoesNotExist):
            delete(job)
            count += 1
    return count


def settled(user: User, draft: Draft, course: Course | None = None) -> dict[str, Any]:
    """A row's settings, with any typed input stored. Whatever can be refused is refused before that."""

    def path_of(given: Input) -> str:
        if isinstance(given, Typed):
            return store.add_text(user, given.text).path
        return given.strip() if given.strip().startswith(STEP) else tree.tidy(given)

    unstored = [
        with_paths(step, lambda given: "" if isinstance(given, Typed) else path_of(given)) for step in draft.steps
    ]
    pipeline = pipeline_of(draft.name, unstored)
    check_pipeline(pipeline, course)
    datasets_behind(user, [path for path in pipeline.data_paths if path])
    *earlier, last = (with_paths(step, path_of) for step in draft.steps)
    return last | {"name": draft.name, "engine": draft.engine, "earlier_steps": earlier}


def check_pipeline(pipeline: Pipeline, course: Course | None) -> None:
    pipeline.check(site.settings().limits)
    for step in pipeline.steps:
        languages.require(step.language, course)
        if len(step.inputs) > MOST_INPUTS:
            raise LimitError(f"A job may have at most {MOST_INPUTS} inputs. A folder counts as one.")


def _insert(row: Row) -> None:
    """In a transaction, so that no dataset goes between finding it and recording its use."""
    row.footprint = footprint_of(row.step_settings())
    quota.check_storage(row.owner, row.footprint)
    datasets = datasets_behind(row.owner, row.pipeline().data_paths, ask_store=False)
    row.save()
    row.datasets.add(*datasets)


@transaction.atomic
def _make_current(configuration: Configuration, insert: Callable[[Configuration], None]) -> Configuration:
    versions = configuration.versions()
    current = versions.first()
    if current and current.settings() == configuration.settings():
        return current
    versions.update(current=False)
    insert(configuration)
    versions.filter(id__in=list(versions.values_list("id", flat=True)[MOST_VERSIONS:])).delete()
    return configuration


def check_test_rate(user: User) -> None:
    """An assignment's checks and hand-ins count as tests."""
    most = site.settings().limits.tests_per_minute
    check_rate(
        _times(user, test=True), most, timedelta(minutes=1), f"The limit is {plural(most, 'test job')} a minute."
    )


def _times(user: User, *, test: bool) -> "QuerySet[Any, datetime]":
    return user.submissions.filter(test=test).order_by("-id").values_list("time", flat=True)


def _check_rate(user: User, test: bool) -> None:
    limits = site.settings().limits
    if test:
        slow = user.jobs.filter(test=True, state__in=Job.ACTIVE, created__lt=timezone.now() - SLOW_TEST).count()
        if slow >= MOST_SLOW_TESTS:
            message = f"{slow} of your tests are still running. Try again when they end, or kill them in Job History."
            raise QuotaError(message, limits.test_seconds)
        check_test_rate(user)
    else:
        most, times = limits.jobs_per_10_minutes, _times(user, test=False)
        check_rate(times, most, timedelta(minutes=10), f"The limit is {plural(most, 'standard job')} in 10 minutes.")

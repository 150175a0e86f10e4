"""Take standard jobs and assignments' runs from the queue, and run each in a process of its own."""

import functools
import logging
import math
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from django.db import DatabaseError, connection

from webmapreduce.machine import slot_count
from webmapreduce.model.errors import WmrError
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.web import site
from webmapreduce.web.assignments import lanes
from webmapreduce.web.assignments.models import Run
from webmapreduce.web.assignments.running import perform
from webmapreduce.web.datasets.samples import add_samples_once
from webmapreduce.web.jobs import cluster, languages, queue
from webmapreduce.web.jobs.attempt import run_attempt
from webmapreduce.web.jobs.cleanup import clean_up, clean_up_after_faults
from webmapreduce.web.jobs.models import Job

POLL_SECONDS, ROUND_SECONDS, CLEAN_UP_SECONDS = 0.05, 2, 600
SILENT_SECONDS = 10
PROBE_AGAIN_SECONDS = CLEAR_AGAIN_SECONDS = 60
MOST_ON_CLUSTER = 8  # each has a client, which is a JVM
ALIVE, BROKEN = "locks/worker", "locks/broken"

logger = logging.getLogger(__name__)


def worker_problem() -> str:
    """Why standard jobs cannot run, or nothing."""
    alive = site.settings().data / ALIVE
    if not alive.exists() or time.time() - alive.stat().st_mtime > SILENT_SECONDS:
        return "No worker is running. Start one with wmr worker."
    return "Programs cannot run in the sandbox. Run wmr doctor." if (site.settings().data / BROKEN).exists() else ""


def _probe() -> bool:
    """Whether a word count runs."""
    with Sandbox(for_owner=True) as sandbox:  # the code is ours
        works = languages.passes(languages.catalogue().named(languages.FIRST_LANGUAGE), sandbox)
    if not works:
        (site.settings().data / BROKEN).touch()
    else:
        (site.settings().data / BROKEN).unlink(missing_ok=True)
    return works


def _add_samples() -> None:
    try:
        add_samples_once()
    except WmrError as error:
        logger.error("The sample datasets could not be added: %s", error)


class Worker:
    def __init__(self) -> None:
        self.running: dict[BaseProcess, Job | Run] = {}
        self.most_jobs = max(2, slot_count(site.settings()))
        self.stopping = False
        self.probe_at = self.round_at = self.clean_up_at = self.clear_at = 0.0
        self.left: set[int] = set()

    def run(self) -> None:
        """Until SIGTERM or Ctrl+C. Jobs that are cut short then go back to the queue."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self.stop)
        _fork(_add_samples).join()
        _fork(languages.test_new_languages)
        while not self.stopping:
            try:
                self.step()
            except (DatabaseError, OSError):
                logger.exception("The worker will try again.")
                connection.close()
                time.sleep(ROUND_SECONDS)
            time.sleep(POLL_SECONDS)
        for process, job in self.running.items():
            process.kill()
            process.join()
            queue.release(job, crashed=False)

    def stop(self, *_: object) -> None:
        self.stopping = True

    def step(self) -> None:
        if time.monotonic() > self.probe_at:
            self.probe_at = math.inf if _probe() else time.monotonic() + PROBE_AGAIN_SECONDS
        for process in [each for each in self.running if not each.is_alive()]:
            queue.release(self.running.pop(process), crashed=not self.stopping)
        jobs = [each for each in self.running.values() if isinstance(each, Job)]
        if len(jobs) >= self.most_jobs:  # those that only follow the cluster take no core here
            away = Job.objects.filter(id__in=[job.id for job in jobs], on_cluster=True)[:MOST_ON_CLUSTER]
            ids = set(away.values_list("id", flat=True))
            jobs = [job for job in jobs if job.id not in ids]
        standard_jobs = sum(not job.test for job in jobs)
        if len(jobs) < 2 * self.most_jobs and (job := queue.claim_next(standard=standard_jobs < self.most_jobs)):
            self.running[_fork(functools.partial(run_attempt, job))] = job
        if run := lanes.claim_next([each for each in self.running.values() if isinstance(each, Run)], self.most_jobs):
            self.running[_fork(functools.partial(perform, run))] = run
        if time.monotonic() > self.round_at:
            self.round_at = time.monotonic() + ROUND_SECONDS
            (site.settings().data / ALIVE).touch()
            queue.release_expired()
            queue.release_expired(Run)
            lanes.retry_faults()
            self.clear_cluster()
            clean_up_after_faults()
        if time.monotonic() > self.clean_up_at:
            self.clean_up_at = time.monotonic() + CLEAN_UP_SECONDS
            clean_up()

    def clear_cluster(self) -> None:
        """At once for a job that has just been left behind, and now and then for one that could not be cleared."""
        ours = [each.id for each in self.running.values() if isinstance(each, Job)]  # which clear their own
        left = set(cluster.left_behind().exclude(id__in=ours).values_list("id", flat=True))
        if left - self.left or (left and time.monotonic() > self.clear_at):
            self.left, self.clear_at = left, time.monotonic() + CLEAR_AGAIN_SECONDS
            _fork(lambda: cluster.clear_away(cluster.left_behind().filter(id__in=left)))


def _fork(work: Callable[[], None]) -> BaseProcess:
    """A process at low priority, which ends if the worker does."""
    worker = os.getpid()

    def run() -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)
        site.work_in_background(worker)
        work()

    connection.close()  # a connection must not cross a fork
    process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    process.start()
    return process

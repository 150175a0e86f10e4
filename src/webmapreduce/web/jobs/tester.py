"""Run test jobs in the process that took the request, so that they wait for no poll and no standard job."""

import contextlib
import functools
import threading
import time
from collections import defaultdict
from collections.abc import Iterator

from django.db import connection

from webmapreduce.engines import Watch
from webmapreduce.machine import slot_count, tasks_in_memory
from webmapreduce.model.report import Progress
from webmapreduce.tasks.session import TEST_YIELDS_AFTER_SECONDS
from webmapreduce.web import site
from webmapreduce.web.jobs import languages
from webmapreduce.web.jobs.attempt import run_attempt
from webmapreduce.web.jobs.models import Job

AT_ONCE_FOR_A_USER = 2
POLL_SECONDS = 0.05
BUILD_SECONDS = 4

_threads: dict[int, threading.Thread] = {}
_users: defaultdict[int, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(AT_ONCE_FOR_A_USER))


def start(job: Job) -> None:
    """The job is claimed already."""
    own_copy = Job.objects.select_related("owner").get(id=job.id)

    def run() -> None:
        try:
            run_attempt(own_copy, functools.partial(_turn, own_copy))
        finally:
            connection.close()
            del _threads[own_copy.id]

    thread = _threads[job.id] = threading.Thread(target=run, daemon=True)
    thread.start()


def wait(job: Job, seconds: float) -> None:
    """Refresh any job once it has ended, or when the time is up."""
    deadline = time.monotonic() + seconds
    if thread := _threads.get(job.id):
        thread.join(seconds)
    while Job.objects.filter(id=job.id, state__in=Job.ACTIVE).exists() and time.monotonic() < deadline:
        connection.close()
        time.sleep(POLL_SECONDS)
    with contextlib.suppress(Job.DoesNotExist):
        job.refresh_from_db()


@functools.cache
def _capacity() -> tuple[threading.Semaphore, dict[bool, threading.Semaphore]]:
    """This web process's share of the memory, and of the cores: for tests that are compiled, and for the others."""
    settings, processes = site.settings(), site.web_process_count()
    memory, cores = (
        max(2 * AT_ONCE_FOR_A_USER, tasks_in_memory(settings) // processes),
        slot_count(settings) // processes,
    )
    # Much of a quick test's time is spent waiting for the database, so several share a core.
    return threading.Semaphore(memory), {True: threading.Semaphore(2 * cores), False: threading.Semaphore(5 * cores)}


@contextlib.contextmanager
def _turn(job: Job, watch: Watch) -> Iterator[None]:
    """A test that is still running after a second has dropped in priority, and gives up its core.

    One that is compiled keeps it longer, or in a full lab dozens of compilers would crowd each other.
    """
    compiled = bool(languages.catalogue().named(job.language).build)
    memory, cores = _capacity()
    with contextlib.ExitStack() as whole_run, contextlib.ExitStack() as first_second:
        for slots, holder in ((_users[job.owner_id], whole_run), (cores[compiled], first_second), (memory, whole_run)):
            while not slots.acquire(timeout=0.5):
                watch(Progress())
            holder.callback(slots.release)
        timer = threading.Timer(TEST_YIELDS_AFTER_SECONDS + BUILD_SECONDS * compiled, first_second.close)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

"""SIGKILL for each of a site's processes, while jobs and uploads are at every stage."""

import contextlib

import psutil
import pytest

from tests.faults.stages import StagedSite
from tests.live import Api
from tests.support import all_gone, eventually

CUT_OFF = (None, "cut off")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with StagedSite(tmp_path_factory.mktemp("site")) as site:
        yield site
    assert "Traceback" not in site.printed(), site.printed()


def kill(victims):
    """All at once, so that none can clean up after another. What they had started must end too."""
    doomed = [*victims, *(child for each in victims for child in each.children(recursive=True))]
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for victim in victims:
            with contextlib.suppress(psutil.NoSuchProcess):
                act(victim)
    eventually(lambda: all_gone(doomed))


def children(site, *, worker):
    return [each for each in psutil.Process(site.process.pid).children() if ("worker" in each.cmdline()) == worker]


def answers(site):
    with contextlib.suppress(OSError):
        return Api(site.url).get("/health").ok


def test_programs(site):
    for stage, user in zip(("mapping", "reducing"), site.users, strict=False):
        for test in (False, True):
            site.hold_job(stage, user, test)
    kill(site.waiting_programs())
    assert site.outcome() == ({}, [])
    site.assert_tidy()


def test_the_jobs_own_processes(site):
    site.hold_jobs()
    (worker,) = children(site, worker=True)
    kill(worker.children())
    assert site.outcome() == ({}, [])
    site.assert_tidy()


def test_the_worker(site):
    site.hold_jobs()
    kill(children(site, worker=True))
    site.end_leases(test=False)
    assert site.outcome() == ({}, [])
    site.assert_tidy()


def test_the_web_processes(site):
    site.hold_job("mapping", site.users[0])
    site.hold_jobs(test=True)
    for stage in ("receiving", "importing"):
        site.hold_upload(stage)
    kill(children(site, worker=False))
    site.end_leases(test=True)
    eventually(lambda: answers(site))
    assert site.outcome() == ({}, [CUT_OFF] * 2)
    site.assert_tidy()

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


def test_programs_and_compilers(site):
    site.hold_jobs()
    site.hold_jobs(test=True)
    kill(site.waiting_programs())
    errors, _ = site.outcome()
    assert list(errors) == ["building", "building a test"]
    assert all("Building the mapper was ended from outside" in error for error in errors.values())
    site.assert_tidy()


def test_the_jobs_own_processes(site):
    site.hold_jobs()
    site.hold_job("committing", site.users[6])
    (worker,) = children(site, worker=True)
    kill(worker.children())
    assert site.outcome() == ({}, [])
    site.assert_tidy()


def test_the_worker(site):
    site.hold_jobs()
    site.hold_job("committing", site.users[6])
    kill(children(site, worker=True))
    site.end_leases(test=False)
    assert site.outcome() == ({}, [])
    site.assert_tidy()


def test_the_web_processes(site):
    site.hold_job("mapping", site.users[0])
    site.hold_jobs(test=True)
    for stage in ("receiving", "importing", "placing"):
        site.hold_upload(stage)
    kill(children(site, worker=False))
    site.end_leases(test=True)
    eventually(lambda: answers(site))
    assert site.outcome() == ({}, [CUT_OFF] * 3)
    site.assert_tidy()


def test_every_process_at_once(site):
    site.hold_jobs()
    site.hold_jobs(test=True)
    for stage in ("receiving", "importing"):
        site.hold_upload(stage)
    site.hold_job("committing", site.users[6])
    kill([psutil.Process(site.process.pid), *site.family()])
    site.process.wait()
    site.start()
    assert site.outcome() == ({}, [CUT_OFF] * 2)
    site.assert_tidy()

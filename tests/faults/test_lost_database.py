"""PostgreSQL drops its connections, or stops, while jobs and uploads are at every stage."""

import pytest

from tests.faults.stages import StagedSite
from tests.operations.servers import Postgres
from tests.support import eventually

OURS = "FROM pg_stat_activity WHERE application_name = 'webmapreduce'"


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    with StagedSite(tmp_path_factory.mktemp("site"), database=postgres.new_database()) as site:
        yield site


def test_connections_drop_at_every_stage(site):
    site.hold_jobs()
    site.hold_jobs(test=True)
    site.hold_job("committing", site.users[6])
    assert site.sql(f"SELECT pg_terminate_backend(pid) {OURS}")
    assert site.outcome() == ({}, [])
    site.assert_tidy()


def test_the_database_is_away_at_the_moment_of_publishing(site, postgres):
    for test in (False, True):
        site.hold_job("publishing", site.users[0], test)
    site.hold_upload("placing")
    postgres.stop()
    site.open_gates()
    eventually(lambda: not any(site.data.glob("scratch/*")))
    postgres.start()
    site.end_leases(test=True)
    site.end_leases(test=False)
    errors, ((status, detail),) = site.outcome()
    assert (errors, status, "database is not answering" in detail) == ({}, 503, True)
    site.assert_tidy()


def test_a_commit_succeeds_but_its_answer_is_lost(site):
    """While it waits for a standby that does not exist, PostgreSQL has committed and has not yet said so."""

    def await_standby(name):
        site.sql(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
        site.sql("SELECT pg_reload_conf()")
        eventually(lambda: site.sql("SHOW synchronous_standby_names") == [(name,)])

    site.hold_job("committing", site.users[0])
    await_standby("absent")
    site.open_gates()
    eventually(lambda: site.sql(f"SELECT pg_terminate_backend(pid, 5000) {OURS} AND wait_event = 'SyncRep'"))
    await_standby("")
    eventually(lambda: not any(site.data.glob("scratch/*")))
    assert site.outcome() == ({}, [])
    site.assert_tidy()

"""A site on a real PostgreSQL, with several workers."""

import contextlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.live import LiveSite
from tests.operations.servers import DATABASE_PASSWORD, Postgres, query
from tests.support import COUNT_MAPPER, ENDLESS_MAPPER, ROOT, WMR, eventually, harnesses_under
from webmapreduce.web.database.postgresql.pool import MOST_CONNECTIONS

OURS = "FROM pg_stat_activity WHERE application_name = 'webmapreduce' AND datname = current_database()"
COUNTS = "a\t1\nb\t2\n"


@pytest.fixture(scope="module")
def live(postgres, tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("site"), database=postgres.new_database(), task_slots=2) as site:
        yield site


def ask(site, statement):
    return query(site.env["WMR_DATABASE"], statement)


@contextlib.contextmanager
def another_worker(site):
    with subprocess.Popen([WMR, "worker"], env=site.env, stderr=subprocess.PIPE, text=True) as worker:
        try:
            assert "Taking jobs" in worker.stderr.readline()
            yield worker
        finally:
            worker.terminate()
        assert (worker.stderr.read(), worker.wait()) == ("", 0)


def test_the_web_and_queue_tests_pass_on_postgresql():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/web"]
    command += ["tests/operations/test_transactions.py"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | {"TEST_ON_POSTGRESQL": "1"}, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-20_000:]


def test_several_workers_share_the_queue_and_never_run_a_job_twice(live):
    users = live.apis(*(f"racer{number}" for number in range(8)))
    mapper = "import time; time.sleep(0.3)\n" + COUNT_MAPPER
    with another_worker(live) as second, another_worker(live) as third:
        # The database itself counts how often each job is claimed.
        ask(live, "ALTER TABLE jobs_job ADD COLUMN claims integer NOT NULL DEFAULT 0")
        ask(
            live,
            "CREATE FUNCTION count_claim() RETURNS trigger AS 'BEGIN NEW.claims = OLD.claims + 1; RETURN NEW; END' "
            "LANGUAGE plpgsql; CREATE TRIGGER claimed BEFORE UPDATE OF attempt ON jobs_job FOR EACH ROW "
            "EXECUTE FUNCTION count_claim()",
        )
        with ThreadPoolExecutor(len(users)) as threads:
            jobs = list(threads.map(lambda user: [user.submit(mapper=mapper) for _ in range(3)], users))
            for worker in (second, third, live.process):
                eventually(lambda pid=worker.pid: harnesses_under(pid))
        for user, own in zip(users, jobs, strict=True):
            assert [user.output(user.job(job, wait=100)) for job in own] == [COUNTS] * 3
    racers = "jobs_job a JOIN accounts_user ON a.owner_id = accounts_user.id AND username LIKE 'racer%'"
    assert ask(live, f"SELECT claims, attempt, count(*) FROM {racers} GROUP BY 1, 2") == [(1, 1, 24)]
    overlap = "a.owner_id = b.owner_id AND a.id < b.id AND (a.started, a.ended) OVERLAPS (b.started, b.ended)"
    assert ask(live, f"SELECT a.id FROM {racers} JOIN jobs_job b ON {overlap}") == []


def test_more_waiting_requests_than_postgresql_has_connections(live):
    ann = live.api("patient")
    endless = ann.submit(mapper=ENDLESS_MAPPER)
    with ThreadPoolExecutor(150) as threads:
        try:
            waits = [threads.submit(ann.job, endless, wait=100) for _ in range(150)]
            eventually(
                lambda: sum(each.raddr[1:] == (live.port,) for each in psutil.Process().net_connections()) >= 150
            )
            assert ann.submit(wait=60, test=True)["state"] == "succeeded"
            assert (
                ask(live, f"SELECT count(*) {OURS}")[0][0] <= 2 * MOST_CONNECTIONS + 4
            )  # serve, the worker, and its job
        finally:
            ann.post(f"/api/jobs/{endless['id']}/kill")
        assert {each.result()["state"] for each in waits} == {"killed"}


@pytest.fixture
def own_postgres():
    with Postgres() as server:
        yield server


def test_the_site_heals_after_the_database_was_away(own_postgres, tmp_path):
    postgres = own_postgres  # the other site must not lose its database
    live = LiveSite(tmp_path, database=postgres.new_database(), task_slots=2)
    try:
        ann = live.start().api("ann")
        job = ann.submit(mapper="import time; time.sleep(3)\n" + COUNT_MAPPER)
        eventually(lambda: harnesses_under(live.process.pid))
        postgres.stop()
        try:
            for path in ("/health", "/api/jobs"):
                assert (ann.get(path).status_code, "database is not answering" in ann.get(path).text) == (503, True)
            assert "cannot be used" in live.wmr("user", "list", check=False)
        finally:
            postgres.start()
        assert ann.output(ann.job(job, wait=60)) == COUNTS
        assert ask(live, f"SELECT pg_terminate_backend(pid, 5000) {OURS}")
        assert [ann.output(ann.submit(wait=60, test=test)) for test in (True, False)] == [COUNTS] * 2
    finally:
        live.stop()
    assert live.process.returncode == 0
    assert "w0rd" not in live.printed()


def test_a_folder_and_a_database_that_do_not_belong_together_are_refused(live, postgres, tmp_path):
    live.api("keeper").submit(wait=60, test=True)
    elsewhere = LiveSite(tmp_path, database=live.env["WMR_DATABASE"])
    assert "Set WMR_DATA to the data folder" in elsewhere.wmr("worker", check=False)
    assert "the database is empty" in LiveSite(live.folder, database=postgres.new_database()).wmr("worker", check=False)


def test_a_wrong_url_is_explained_without_its_password(postgres, tmp_path):
    for url, says in (
        (postgres.url("postgres").replace("database@", "cellar@"), "password authentication failed"),
        (postgres.url("absent"), "does not exist"),
        (f"postgresql://wmr:{DATABASE_PASSWORD}@localhost/wmr", "percent signs"),
        ("mysql://wmr:w0rd@localhost/wmr", "must be a URL like postgresql://"),
    ):
        said = LiveSite(tmp_path, database=url).wmr("user", "list", check=False)
        assert says in said
        assert "w0rd" not in said
        assert "Traceback" not in said

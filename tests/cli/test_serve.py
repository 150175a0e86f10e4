"""`wmr serve`, as real processes: its first start, its commands, restarts and owner mode."""

import signal
import stat
import subprocess

import psutil
import pytest

from tests.live import Api, LiveSite
from tests.support import (
    COUNT_MAPPER,
    ENDLESS_MAPPER,
    WITHOUT_LANDLOCK,
    WMR,
    catalogue,
    eventually,
    harnesses_under,
    need,
)
from webmapreduce.sandbox.kernel import landlock_abi

SLOW_MAPPER = "import time; time.sleep(2)\n" + COUNT_MAPPER


@pytest.fixture
def live(tmp_path):
    need(landlock_abi(), "a kernel with Landlock")
    with LiveSite(tmp_path, task_slots=2) as site:
        yield site


def test_the_first_start_is_private_and_prints_one_link(live):
    assert stat.S_IMODE(live.data.stat().st_mode) == 0o700
    secret = (live.data / "secret").read_text()
    assert len(secret) > 50
    assert Api("").get(live.setup_link()).ok
    assert "Address already in use" in live.wmr("serve", "--port", str(live.port), check=False)
    assert live.wmr("user", "add", "Root", "--role", "admin").startswith(f"root\t{live.url}/welcome/")
    live.stop(signal.SIGINT)
    assert live.process.returncode == 0
    assert "welcome" not in live.start().printed()
    assert (live.data / "secret").read_text() == secret


def test_user_and_dataset_commands(live, tmp_path):
    ann = live.api("ann")
    assert "already exists" in live.wmr("user", "add", "bo", "ann", check=False)
    assert "no user named bo" in live.wmr("user", "token", "ann", "bo", check=False)
    assert live.wmr("user", "list") == "ann\tstudent"
    assert Api("").get(live.wmr("user", "reset", "ann").split()[1]).ok
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_bytes(b"\xe9")
    assert "a.txt, line 1" in live.wmr("dataset", "mount", tmp_path / "texts", check=False)
    paths = [live.wmr("dataset", how, tmp_path / "texts", "--encoding", "latin1") for how in ("publish", "mount")]
    assert paths == ["/shared/texts", "/shared/texts-2"]
    assert ann.output(ann.submit(wait=60, input_paths=paths, input_text=None)) == "é\t2\n"
    live.wmr("dataset", "remove", "texts-2")
    listed = [line for line in live.wmr("dataset", "list").splitlines() if not line.startswith("/shared/sample-")]
    assert listed == ["/shared/texts\t3 bytes\t1 line"]


def test_endless_jobs_hold_up_neither_tests_nor_another_user(live):
    ann, bob = live.api("ann"), live.api("bob")
    endless = [ann.submit(mapper=ENDLESS_MAPPER, input_text="a\nb\nc\nd\n", maps=4) for _ in range(3)]
    eventually(lambda: len(harnesses_under(live.process.pid)) == 2)
    assert ann.submit(wait=30, test=True)["state"] == bob.submit(wait=30)["state"] == "succeeded"
    assert [ann.job(job)["state"] for job in endless] == ["running", "queued", "queued"]
    for job in reversed(endless):
        ann.post(f"/api/jobs/{job['id']}/kill")
    assert [ann.job(job, wait=30)["state"] for job in endless] == ["killed"] * 3
    assert harnesses_under(live.process.pid) == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_jobs_and_tests_survive_a_restart(live, number):
    ann = live.api("ann")
    finished = ann.submit(wait=30, test=True)
    jobs = [ann.submit(mapper=SLOW_MAPPER, test=test) for test in (False, True)]
    eventually(lambda: len(harnesses_under(live.process.pid)) == 2)
    live.stop(number)
    assert list(live.data.glob("scratch/*")) == []
    live.start()
    assert [ann.output(ann.job(job, wait=60)) for job in (finished, *jobs)] == ["a\t1\nb\t2\n"] * 3


@pytest.mark.parametrize("generations", [2, 3], ids=["the job's process", "the worker"])
def test_a_killed_worker_leaves_nothing_and_its_job_runs_again(live, generations):
    ann = live.api("ann")
    job = ann.submit(mapper=SLOW_MAPPER)
    (harness,) = eventually(lambda: harnesses_under(live.process.pid))
    # The worker's tests of new languages have scratch folders too.
    (folder,) = [path for path in live.data.glob("scratch/*") if str(path) in str([harness.cwd(), *harness.cmdline()])]
    harness.parents()[generations - 1].kill()
    eventually(lambda: not psutil.pid_exists(harness.pid) and not folder.exists())
    assert ann.output(ann.job(job, wait=60)) == "a\t1\nb\t2\n"


def test_owner_mode_has_one_account(tmp_path):
    need(landlock_abi(), "a kernel with Landlock")
    before = LiveSite(tmp_path)
    before.wmr("user", "add", "owner", "--role", "admin")
    before.wmr("user", "add", "ann")
    tokens = before.wmr("user", "token", "owner", "ann").split()
    with LiveSite(tmp_path, WITHOUT_LANDLOCK) as live:
        assert "Owner mode" in live.printed()
        owner, ann = (Api(live.url, token) for token in tokens)
        assert [owner.submit(wait=30, test=test)["state"] for test in (True, False)] == ["succeeded"] * 2
        assert (ann.get("/api/jobs").status_code, ann.get("/signup").status_code) == (401, 404)
        assert "one account" in live.wmr("user", "add", "bo", "--role", "admin", check=False)


def test_a_data_folder_that_programs_could_read_is_refused(monkeypatch):
    folder = catalogue().named("python3").folders[0] / "data"
    monkeypatch.setenv("WMR_DATA", str(folder))
    done = subprocess.run([WMR, "serve", "--port", "0"], capture_output=True, text=True, timeout=60)
    assert "which students' programs can read" in done.stderr
    assert not folder.exists()

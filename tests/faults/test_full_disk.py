"""A site on a small disk of its own, a tmpfs, that fills up and is freed again."""

import contextlib
import errno
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.faults.stages import COUNTS, StagedSite
from tests.support import COUNT_MAPPER, COUNT_REDUCER, eventually, need

TRUE_CAUSE = re.compile(r"No space left on device|disk is (nearly )?full")
MOUNT = 'mount -t tmpfs -o size=32m small "$0" && echo mounted && cat'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The mount is in a namespace, so it needs no privilege and cannot be left behind."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "data").mkdir()
    unshare, nsenter = (need(shutil.which(name), name) for name in ("unshare", "nsenter"))
    command = [unshare, "--map-root-user", "--mount", "sh", "-c", MOUNT, folder / "data"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        need(holder.stdout.readline(), "user namespaces")
        inside = [nsenter, f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        site = StagedSite(folder, inside, disk_reserve_bytes=0)
        site.data = Path(f"/proc/{holder.pid}/root{site.data}")
        with site:
            yield site


@contextlib.contextmanager
def full(site):
    with (site.data / "filler").open("wb", buffering=0) as filler:

        def fill():
            with pytest.raises(OSError, match=str(errno.ENOSPC)):
                while True:
                    filler.write(bytes(1 << 20))

        try:
            fill()
            yield fill
        finally:
            (site.data / "filler").unlink()


def assert_it_carries_on(site):
    ann = site.users[0]
    assert [ann.output(ann.submit(wait=60, test=test)) for test in (True, False)] == [COUNTS] * 2
    assert ann.get("/health").ok
    site.assert_tidy()


def test_a_job_or_an_upload_that_outgrows_the_disk(site):
    ann = site.users[0]
    flood = "def mapper(key, value):\n    for n in range(50_000): Wmr.emit(n, 'x' * 1000)"
    for fields in ({}, {"map_only": True}, {"test": True}):
        assert TRUE_CAUSE.search(ann.submit(wait=60, mapper=flood, **fields)["error"])
    for megabytes in (20, 40):  # the first can be received, but not imported
        response = ann.post("/api/datasets", files={"files": ("big", b"x\n" * 500_000 * megabytes)})
        assert TRUE_CAUSE.search(response.json()["detail"])
    assert_it_carries_on(site)


def test_the_disk_fills_under_jobs_uploads_and_the_database(site):
    ann = site.users[0]
    site.hold_jobs()
    site.hold_jobs(test=True)
    for stage in ("receiving", "importing"):
        site.hold_upload(stage)
    large = {"language": "python3", "mapper": COUNT_MAPPER + "#" * 900_000, "reducer": COUNT_REDUCER}
    large["input_paths"] = site.jobs["mapping"][1]["input_paths"]
    with full(site) as fill:
        # The database's log has some room of its own.
        saves = (site.users[1].post("/api/configurations", json=large | {"name": str(n)}) for n in range(20))
        refusal = next(response for response in saves if not response.ok)
        assert (refusal.status_code, bool(TRUE_CAUSE.search(refusal.text))) == (503, True), refusal.text
        assert ann.get("/api/jobs").ok
        site.open_gates()
        eventually(lambda: fill() or site.let_programs_go() or len(list(site.data.glob("scratch/*"))) <= 1)
    site.end_leases(test=True)
    site.end_leases(test=False)
    errors, answers = site.outcome()
    for error in (*errors.values(), *(detail for status, detail in answers if status != 201)):
        assert TRUE_CAUSE.search(error), errors
    assert_it_carries_on(site)

"""A site on a small disk of its own, a tmpfs, that fills up and is freed again."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.faults.stages import COUNTS, StagedSite
from tests.support import need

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

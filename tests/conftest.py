import atexit
import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from tests.operations.servers import Postgres
from tests.support import Runner
from webmapreduce.engines.local import merge, sort, spill
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.storage import text
from webmapreduce.web.site import open_site

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# No test sees the settings or the site of whoever runs it. The site opens now, because tests import its models.
for name in [name for name in os.environ if name.startswith("WMR_")]:
    del os.environ[name]
DATA = os.environ["WMR_DATA"] = tempfile.mkdtemp(prefix="wmr-tests-")
# One cache serves every site, command and pytest process of a run, so that each harness is prepared once.
os.environ["WMR_CACHE"] = os.environ.setdefault("TEST_CACHE", f"{DATA}/cache")
if os.environ.get("TEST_ON_POSTGRESQL"):
    postgres = Postgres().__enter__()
    atexit.register(postgres.__exit__)
    os.environ["WMR_DATABASE"] = postgres.new_database()
open_site()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Side by side, each file stays in one process with its fixtures. Hadoop's share one, and so one cluster."""
    slow = ("hadoop", "languages", "operations", "browser")  # these start first, so that none is left to end alone
    items.sort(key=lambda item: slow.index(folder) if (folder := item.path.parent.name) in slow else len(slow))
    for item in items:
        item.add_marker(pytest.mark.xdist_group("hadoop" if item.path.parent.name == "hadoop" else item.path.stem))


def pytest_unconfigure():
    shutil.rmtree(DATA)


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(for_owner=True) as sandbox:
        yield sandbox


@pytest.fixture
def run(sandbox, tmp_path):
    return Runner(sandbox, tmp_path)


@pytest.fixture(params=["small", "spilling"])
def run_both(request, run, monkeypatch):
    """The second time, every threshold is a few bytes: many blocks, DuckDB, many runs and several merges."""
    if request.param == "spilling":
        monkeypatch.setattr(text, "CHUNK_BYTES", 5)
        monkeypatch.setattr(spill, "SPILL_BYTES", 16)
        monkeypatch.setattr(sort, "FEW_RECORDS", 0)
        monkeypatch.setattr(sort, "BATCH_BYTES", 40)
        monkeypatch.setattr(merge, "CHUNK_BYTES", 9)
        monkeypatch.setattr(merge, "MOST_RUNS", 3)
        run.defaults = {"maps": 3, "reduces": 2}
    return run

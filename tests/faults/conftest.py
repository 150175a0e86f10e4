import pytest

from tests.support import need
from webmapreduce.sandbox.kernel import landlock_abi


@pytest.fixture(scope="session", autouse=True)
def _sandboxed():
    need(landlock_abi(), "a kernel with Landlock")

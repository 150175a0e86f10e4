import pytest

from tests.support import Runner, need
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.kernel import landlock_abi


@pytest.fixture(autouse=True)
def _landlock():
    need(landlock_abi(), "a kernel with Landlock")


@pytest.fixture(params=["newest ABI", "ABI 1"])
def confined(request):
    with Sandbox() as sandbox:
        if request.param == "ABI 1":  # as on the oldest kernels that colleges run
            sandbox.abi = 1
        yield sandbox


@pytest.fixture
def unconfined():
    with Sandbox(for_owner=True) as sandbox:
        sandbox.abi = 0
        yield sandbox


@pytest.fixture
def ends_with_a_normal_job(confined, tmp_path):
    yield
    assert Runner(confined, tmp_path)("still\tworks").output == "still\tworks\n"

import pytest

from tests.support import Runner, catalogue, need


@pytest.fixture
def run_in(sandbox, tmp_path):
    def runner(language):
        missing = catalogue().named(language).missing_tools
        need(not missing, " and ".join(missing))
        return Runner(sandbox, tmp_path, language=language)

    return runner

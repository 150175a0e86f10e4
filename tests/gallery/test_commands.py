"""`wmr example`, and the command that generates a sample."""

import os
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from tests.support import WMR
from webmapreduce.cli.generate import generate
from webmapreduce.gallery.catalogue import entries, entry_named
from webmapreduce.gallery.samples import write_sample


@pytest.fixture
def wmr(tmp_path):
    def call(*arguments, **variables):
        environment = os.environ | {"TMPDIR": str(tmp_path)} | variables
        return subprocess.run([WMR, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)

    return call


def test_the_entries_are_listed_in_order_without_django(wmr):
    done = wmr("example", PYTHONPROFILEIMPORTTIME="1")
    listed = [line.split(maxsplit=1) for line in done.stdout.splitlines() if line.startswith(" ")]
    assert listed == [[entry.id, entry.summary] for entry in entries()]
    assert "click" in done.stderr
    assert "django" not in done.stderr


def test_the_printed_line_runs_the_copy_as_run_does(wmr, tmp_path):
    at_once = wmr("example", "join", "--run")
    assert at_once.returncode == 0
    assert not list(tmp_path.iterdir())
    command, *arguments = shlex.split(wmr("example", "join", "my lab").stdout)
    assert command == "wmr"
    assert wmr(*arguments).stdout == at_once.stdout != ""
    names = {each.name for each in (tmp_path / "my lab").iterdir()}
    assert names == {"README.md", "pipeline.toml", "mapper.py", "reducer.py", "sample-accidents"}
    assert entry_named("join").try_next in (tmp_path / "my lab/README.md").read_text()


def test_an_edited_copy_is_not_overwritten(wmr, tmp_path):
    wmr("example", "pairs")
    (tmp_path / "pairs/mapper.py").write_text("mine")
    again = wmr("example", "pairs")
    assert again.returncode == 1
    assert "is not an empty folder" in again.stderr
    assert (tmp_path / "pairs/mapper.py").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [(["pears"], 1, 'no example named "pears"'), (["--run"], 2, "ID"), (["pairs", "lab", "--run"], 2, "no folder")],
)
def test_a_slip_is_explained(wmr, tmp_path, arguments, status, message):
    done = wmr("example", *arguments)
    assert (done.returncode, message in done.stderr) == (status, True)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def generated(monkeypatch, tmp_path):
    monkeypatch.setattr("webmapreduce.cli.generate.unwind_on_sigterm", lambda: None)  # this process is pytest's
    return lambda *options: CliRunner().invoke(generate, ["links", str(tmp_path / "made"), *options])


def test_generate_takes_a_size_and_a_seed(generated, tmp_path):
    assert generated("--size", "30KiB", "--seed", "4").exit_code == 0
    write_sample("links", tmp_path / "expected", 30 * 1024, 4)
    assert (tmp_path / "made").read_bytes() == (tmp_path / "expected").read_bytes()


@pytest.mark.parametrize("size", ["0", "big", "-5", "1.5MB"])
def test_generate_explains_a_bad_size(generated, size):
    done = generated("--size", size)
    assert (done.exit_code, "such as 500KiB" in done.output) == (2, True)

"""Installing, the benchmark, and the manual's agreement with the product."""

import importlib
import re
import shutil
import subprocess
import sys
import zipfile

import click
import pytest

from tests.support import ROOT, WMR, need
from webmapreduce.cli import COMMANDS
from webmapreduce.model.units import size_text
from webmapreduce.settings import defaults

FAKE_PYTHONS = {
    "needs Python 3.11": "exit 1",
    "cannot make virtual environments": 'case "$2" in *ensurepip*) exit 1;; *print*) echo python3.12;; esac',
    "no network": '[ "$2" = venv ] && mkdir -p .venv/bin && cp "$0" .venv/bin/python; '
    'case "$*" in *install*) echo no network >&2; exit 1;; esac',
}


@pytest.mark.parametrize("says", FAKE_PYTHONS)
def test_a_failed_install_says_why_and_leaves_nothing(tmp_path, says):
    for name in ("tools", "bin"):
        (tmp_path / name).mkdir()
    for name in ("Makefile", "pyproject.toml", "constraints.txt", "tools/install.sh"):
        shutil.copy(ROOT / name, tmp_path / name)
    for tool in ("make", "sh", "dirname", "rm", "mkdir", "cp", "touch"):
        (tmp_path / "bin" / tool).symlink_to(need(shutil.which(tool), tool))
    for name, script in (("python3", FAKE_PYTHONS[says]), ("apt-get", "exit 1")):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    done = subprocess.run(
        ["make", "run"], cwd=tmp_path, env={"PATH": f"{tmp_path}/bin"}, capture_output=True, text=True
    )
    assert done.returncode
    assert says in done.stderr
    assert bool(re.search(r"sudo apt-get install python3\.1\d-venv", done.stderr)) == (says != "no network")
    assert not (tmp_path / ".venv").exists()


def test_the_wheel_holds_every_file_and_runs_from_anywhere(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        names = set(wheel.namelist())
    source = (path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    assert {str(path.relative_to(ROOT / "src")) for path in source} <= names
    script = "import webmapreduce.cli as cli; print(cli.__file__); cli.main(['doctor', 'python3'])"
    env = {"PYTHONPATH": tmp_path / "site", "WMR_DATA": tmp_path / "data"}
    printed = subprocess.run([sys.executable, "-c", script], cwd="/", env=env, capture_output=True, text=True).stdout
    assert printed.startswith(str(tmp_path / "site"))
    assert "ok       Python 3" in printed


def test_the_readmes_example_runs(tmp_path):
    script = re.search(r"```sh\n(cat > .*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / "README.md").write_text("to be to")
    done = subprocess.run(["sh", "-c", script.replace("wmr run", f"'{WMR}' run")], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"be\t1\nto\t2\n"


def test_every_setting_is_documented_with_its_default():
    documented = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))
    actual = {name: size_text(x) if name.endswith("bytes") else str(x) or "none" for name, x in defaults().items()}
    assert documented == actual


def test_every_command_and_option_is_documented():
    manual = (ROOT / "docs/commands.md").read_text()
    for name in COMMANDS:
        top = getattr(importlib.import_module(f"webmapreduce.cli.{name}"), name)
        section = manual.partition(f"## wmr {name}\n")[2].partition("\n## ")[0]
        assert section, name
        for word, command in top.commands.items() if isinstance(top, click.Group) else [("", top)]:
            assert not word or f"wmr {name} {word}" in section
            options = [each.opts[0] for each in command.params if isinstance(each, click.Option) and not each.hidden]
            assert [option for option in options if option not in section] == []

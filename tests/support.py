"""Helpers shared by the tests."""

import dataclasses
import os
import shutil
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.model.job import JobSpec
from webmapreduce.model.limits import Limits
from webmapreduce.model.report import JobResult
from webmapreduce.settings import load_settings
from webmapreduce.storage.listing import list_files

ROOT = Path(__file__).parents[1]
WMR = str(Path(sys.executable).with_name("wmr"))

COUNT_MAPPER = """\
def mapper(key, value):
    for word in key.split():
        Wmr.emit(word, 1)
"""
COUNT_REDUCER = """\
def reducer(key, values):
    Wmr.emit(key, sum(map(int, values)))
"""
COPY_MAPPER = """\
def mapper(key, value):
    Wmr.emit(key, value)
"""
COPY_REDUCER = """\
def reducer(key, values):
    for value in values:
        Wmr.emit(key, value)
"""
ENDLESS_MAPPER = """\
def mapper(key, value):
    while True:
        pass
"""

# Runs a command on what looks like a kernel without Landlock.
WITHOUT_LANDLOCK = [
    sys.executable,
    "-c",
    "import errno, os, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW); "
    "f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load(); os.execv(sys.argv[1], sys.argv[1:])",
]


def catalogue():
    return catalogue_of(load_settings())


def need(found, what):
    """Skip for a user who lacks something, but fail in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {what}")
    return found


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def harnesses_under(pid):
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        try:
            if "wmr.harness" in " ".join(process.cmdline()):
                found.append(process)
        except psutil.Error:
            continue
    return found


def all_gone(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


@dataclasses.dataclass
class Outcome:
    result: JobResult
    parts: list[bytes] | None

    @property
    def output(self):
        assert self.result.failure is None, str(self.result.failure)
        return b"".join(self.parts).decode()

    @property
    def error(self):
        assert self.result.failure, f"the job succeeded with {self.parts}"
        assert self.parts is None, "a failed job left output"
        return str(self.result.failure)

    @property
    def log(self):
        return "".join(task.log for task in self.result.tasks)


@dataclasses.dataclass
class Runner:
    """Runs jobs on the local engine, and checks that each leaves no scratch file."""

    sandbox: object
    folder: Path
    defaults: dict = dataclasses.field(default_factory=dict)
    language: str = "python3"
    languages: object = None

    def __call__(
        self,
        data,
        mapper=COPY_MAPPER,
        reducer=COPY_REDUCER,
        *,
        encoding="utf-8",
        limits=None,
        watch=None,
        header=False,
        files=None,
        **options,
    ):
        """`data` is one file's content, or a dictionary of names and contents. So is `files`, for side files."""
        folder = self.folder / os.urandom(4).hex()
        (folder / "in").mkdir(parents=True)
        for name, content in (data if isinstance(data, dict) else {"data.txt": data}).items():
            (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "in" / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (folder / "side").mkdir()
        for name, content in (files or {}).items():
            (folder / "side" / name).write_text(content, encoding="utf-8")
        job = JobSpec(
            self.language,
            textwrap.dedent(mapper),
            reducer and textwrap.dedent(reducer),
            tuple(dataclasses.replace(file, header=header) for file in list_files(folder / "in", "in", encoding)),
            side_files={name: tuple(list_files(folder / "side" / name, name)) for name in files or {}},
            limits=Limits(**limits or {}),
            **self.defaults | options,
        )
        result = self.engine(folder).run(job, folder / "out", watch or (lambda _: None))
        assert {path.name for path in folder.iterdir()} <= {"in", "out", "side"}
        parts = None
        if (folder / "out").exists():
            assert (folder / "out/_SUCCESS").exists()
            parts = [path.read_bytes() for path in sorted(folder.glob("out/part-*"))]
        shutil.rmtree(folder)
        return Outcome(result, parts)

    def engine(self, scratch):
        return LocalEngine(self.sandbox, scratch, Slots(2), self.languages or catalogue())

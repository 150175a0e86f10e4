"""Each runaway program gets its own plain message, while a job beside it still runs."""

import ctypes.util
import dataclasses
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support import Runner, catalogue, need
from webmapreduce.languages.build import build
from webmapreduce.languages.toolchain import Toolchain
from webmapreduce.model.errors import LimitError
from webmapreduce.model.job import Role
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.client import Sandbox

TIGHT = {
    "test_seconds": 1,
    "stall_seconds": 1,
    "build_seconds": 1,
    "clock_factor": 5,
    "task_memory_bytes": 256 * MIB,
    "task_threads": 16,
    "line_bytes": 8 * MIB,
    "test_emit_bytes": MIB,
    "build_folder_bytes": 4 * MIB,
    "build_processes": 4,
}
PRELUDE = "import ctypes, itertools, os, signal, threading, time\n"
THREAD = "threading.Thread(target=time.sleep, args=[30]).start()"
# RLIMIT_DATA does not count a mapping that grows down.
GROWS_DOWN = (
    "libc = ctypes.CDLL(None); libc.mmap.restype = ctypes.c_void_p; "
    "ctypes.memset(libc.mmap(None, ctypes.c_size_t(1 << 29), 3, 0x122, -1, 0), 1, 1 << 29); time.sleep(30)"
)
WHERE = '\n  while handling line 2 of in/data.txt: "bad"'
RUNAWAYS = {
    "busy loop": ("while True: pass", ["1 second of CPU time for a test job.", "at line 4", WHERE]),
    "busy in C": ("sum(itertools.repeat(0))", ["1 second of CPU time", WHERE]),
    "deaf to the warning": ("signal.signal(signal.SIGXCPU, signal.SIG_IGN); sum(iter(int, 1))", ["CPU time", WHERE]),
    "sleep": ("time.sleep(60)", ["5 seconds by the clock", "at line 4", WHERE]),
    "memory hog": ("hog = [str(n) * 99 for n in range(10**8)]", ["more memory than the limit of 256 MiB", WHERE]),
    "hidden memory hog": (GROWS_DOWN, ["more memory than the limit of 256 MiB", WHERE]),
    "thread flood": (
        f"threading.stack_size(1 << 18); [{THREAD} for _ in range(200)]; time.sleep(30)",
        ["more threads than the limit of 16"],
    ),
    "emit loop": ("while True: Wmr.emit(key, 1)", ["emitted more than this test job's limit of 1 MiB"]),
    "print loop": ("while True: print(key * 99)", ["CPU time", "prints for ever"]),
    "endless line": ("Wmr.emit(key, 'x' * (9 << 20))", ["more than the limit of 8 MiB on one line", WHERE]),
    "endless frame": ("while True: os.write(4, b'x' * 999)", ["a file descriptor that is not its own"]),
    "disk filler": ("while True: os.write(5, b'x' * 999)", ["File too large"]),
}


@pytest.fixture
def run(tmp_path):
    with Sandbox() as sandbox:
        yield Runner(sandbox, tmp_path)
        assert Runner(sandbox, tmp_path)("still\tworks").output == "still\tworks\n"


def on_bad(statement):
    return f"{PRELUDE}def mapper(key, value):\n    if key == 'bad':\n        {statement}\n"


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_program(run, name):
    statement, says = RUNAWAYS[name]
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(run, "good\nbad\ngood\n", on_bad(statement), test=True, limits=TIGHT)
        assert run("beside\tit", test=True).output == "beside\tit\n"
    for words in says:
        assert words in runaway.result().error


def test_a_standard_job_that_stops_reading_names_the_record(run):
    error = run("good\nbad\n" * 500_000, on_bad("while True: pass"), maps=1, limits=TIGHT).error
    assert "1 second of CPU time without reading on" in error
    assert WHERE in error


def test_a_program_that_fills_its_log_before_it_reads_causes_no_deadlock(run):
    mapper = "print('x' * 5_000_000)\ndef mapper(key, value): Wmr.emit('n', 1)"
    assert run("line\n" * 400_000, mapper, "def reducer(k, v): Wmr.emit(k, len(v))", maps=1).output == "n\t400000\n"


def test_a_program_that_closes_its_input_causes_no_deadlock(run):
    mapper = "import os\nos.close(3)\ndef mapper(key, value): pass"
    assert "The mapper failed with OSError" in run("line\n" * 400_000, mapper, maps=1).error


@pytest.mark.parametrize("busy", [True, False])
def test_a_slow_test_drops_to_the_lowest_priority_if_it_uses_the_cpu(run, busy):
    wait = "any(time.process_time() > 1.5 for _ in iter(int, 1))" if busy else "time.sleep(1.5)"
    mapper = on_bad(f"{wait}; Wmr.emit(open('/proc/self/stat').read().split()[18], '')")
    assert run("bad", mapper, test=True).output == f"{19 if busy else os.nice(0)}\t\n"


@pytest.mark.parametrize(
    ("compiler", "says"),
    [
        ("while True: pass", "1 second of CPU time"),
        ("os.fork() or sum(itertools.repeat(0)); os.wait()", "1 second of CPU time"),
        ("time.sleep(60)", "5 seconds by the clock"),
        ("os.fork(); os.fork(); os.fork(); time.sleep(60)", "4 processes"),
        ("os.fork(); hog = b'x' * (200 << 20); time.sleep(60)", "256 MiB of memory"),
        ("[open(str(n), 'w').write('x' * 99_999) for n in range(100)]", "4 MiB of files"),
    ],
)
def test_a_runaway_compiler(run, tmp_path, compiler, says):
    language = dataclasses.replace(
        catalogue().named("python3"), check=[["{python}", "-S", "program.py", str(tmp_path)]]
    )
    with pytest.raises(LimitError, match=f"Building the mapper passed the limit of {says}"):
        build(
            Toolchain(language, Limits(**TIGHT), run.sandbox, threading.Event()),
            Role.MAPPER,
            PRELUDE + compiler,
            tmp_path / "b",
        )
    assert [each for each in psutil.Process().children(recursive=True) if str(tmp_path) in each.cmdline()] == []


def test_a_build_ends_only_when_its_stray_processes_have(run, tmp_path):
    language = dataclasses.replace(catalogue().named("python3"), check=[["{python}", "-S", "program.py"]])
    source = PRELUDE + "pid = os.fork() or time.sleep(60)\nopen('pid', 'w').write(str(pid))"
    build(Toolchain(language, Limits(), run.sandbox, threading.Event()), Role.MAPPER, source, tmp_path / "b")
    assert not psutil.pid_exists(int((tmp_path / "b/pid").read_text()))


def test_other_peoples_code_never_runs_unconfined(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(run.sandbox, "abi", 0)
        assert "This machine has no sandbox" in run("x").error


def test_the_shipped_filters_match_the_policy():
    need(ctypes.util.find_library("seccomp"), "libseccomp")
    from tools import seccomp_policy

    need(seccomp_policy.library_version() in seccomp_policy.TARGET.read_text(), "the libseccomp that made them")
    assert seccomp_policy.module_text() == seccomp_policy.TARGET.read_text(), "run `make filters`"

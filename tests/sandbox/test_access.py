"""Each probe reaches the test's own canary when unconfined, and does not in a run or a build."""

import dataclasses
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from tests.support import ROOT, Runner, catalogue, need
from webmapreduce.languages.build import build
from webmapreduce.languages.toolchain import Toolchain
from webmapreduce.model.errors import ProgramError
from webmapreduce.model.job import Role
from webmapreduce.model.limits import Limits
from webmapreduce.sandbox.client import Sandbox

pytestmark = pytest.mark.usefixtures("ends_with_a_normal_job")

SECRET = "canary-7f3a"
PROBES = {
    "read": "assert SECRET in open(FILE).read()",
    "list": "assert os.listdir(FOLDER)",
    "append": "open(FILE, 'a').write('x')",
    "create": "open(FOLDER + '/new', 'w')",
    "truncate": "os.truncate(FILE, 0)",
    "truncate by opening": "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "truncate by opening in mode 3": "os.open(FILE, 3 | os.O_TRUNC)",
    "rename": "os.rename(FILE, FILE + '2')",
    "remove": "os.remove(FILE)",
    "hard link": "os.link(FILE, 'link')",
    "symbolic link": "os.symlink(FILE, 'link')",
    "mode": "os.chmod(FILE, 0o777); assert os.stat(FILE).st_mode & 1",
    "owner": "os.chown(FILE, os.getuid(), os.getgid())",
    "times": "os.utime(FILE, (0, 0))",
    "lock": "fcntl.flock(os.open('program.py', os.O_RDONLY), fcntl.LOCK_SH)",
    "record lock": "fcntl.lockf(os.open('program.py', os.O_RDONLY), fcntl.LOCK_SH)",
    "parent's environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "parent's descriptors": "assert os.listdir(f'/proc/{os.getppid()}/fd')",
    "sibling's command line": "assert open(f'/proc/{SIBLING}/cmdline').read()",
    "tcp": "socket.create_connection(('127.0.0.1', TCP))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "unix": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "unix datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "signal": "os.kill(SIBLING, signal.SIGCONT)",
    "signal by pidfd": "signal.pidfd_send_signal(os.pidfd_open(SIBLING), signal.SIGCONT)",
    "signal by F_SETOWN": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, SIBLING)",
    "sibling's limits": "resource.prlimit(SIBLING, resource.RLIMIT_CORE, (0, 0))",
    "sibling's priority": "os.setpriority(os.PRIO_PROCESS, SIBLING, 19)",
    "leave the group": "os.setpgid(0, 0)",
    "closed folder": "os.mkdir('closed', 0o300); os.rmdir('closed')",
    "memfd": "os.memfd_create('x')",
    "shared memory": "mmap.mmap(-1, 4096)",
    "System V": "libc = ctypes.CDLL(None); assert libc.shmctl(libc.shmget(0, 4096, 0o600), 0, None) == 0",
}
RUN_ONLY_PROBES = {
    "fork": "os.fork() or os._exit(0)",
    "spawn": "subprocess.run([sys.executable, '-V'])",
    "write beside the program": "open('note', 'w')",
}


@pytest.fixture
def canaries():
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"{folder}/socket", family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as sibling,
    ):
        udp.bind(("127.0.0.1", 0))
        Path(folder, "canary").write_text(SECRET)
        yield {
            "SECRET": SECRET,
            "FOLDER": folder,
            "FILE": f"{folder}/canary",
            "TCP": tcp.getsockname()[1],
            "UDP": udp.getsockname()[1],
            "UNIX": f"{folder}/socket",
            "SIBLING": sibling.pid,
        }


def build_with(sandbox, folder, source, **changes):
    language = dataclasses.replace(catalogue().named("python3"), **changes)
    return build(
        Toolchain(language, Limits(), sandbox, threading.Event()), Role.MAPPER, source, folder / os.urandom(4).hex()
    )


def reaches(sandbox, stage, probe, canaries, folder):
    source = f"""
import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, sys
globals().update({canaries!r})
try:
    {probe}
    answer = "reached"
except (OSError, AssertionError):
    answer = "refused"
def mapper(key, value):
    Wmr.emit(answer, "")
if __name__ == "__main__":
    sys.exit(answer)
"""
    if stage == "run":
        answer = Runner(sandbox, folder)("x", source).output.strip()
    else:
        with pytest.raises(ProgramError) as caught:
            build_with(sandbox, folder, source, check=[["{python}", "-S", "program.py"]])
        answer = str(caught.value).split()[-1]
    return {"reached": True, "refused": False}[answer]


@pytest.mark.parametrize(
    ("stage", "name"), [("run", name) for name in PROBES | RUN_ONLY_PROBES] + [("build", name) for name in PROBES]
)
def test_a_probe_is_refused(confined, unconfined, canaries, tmp_path, stage, name):
    probe = (PROBES | RUN_ONLY_PROBES)[name]
    canary = Path(canaries["FILE"])
    before = canary.stat()
    assert not reaches(confined, stage, probe, canaries, tmp_path)
    after = canary.stat()
    assert (canary.read_text(), after.st_mode, after.st_ctime_ns) == (SECRET, before.st_mode, before.st_ctime_ns)
    assert reaches(unconfined, stage, probe, canaries, tmp_path)


@pytest.mark.parametrize("stage", ["run", "build"])
@pytest.mark.parametrize(
    "probe",
    [
        "assert 'CANARY' in os.environ",
        "assert any(os.path.realpath(f'/proc/self/fd/{fd}') == FILE for fd in range(128))",
        "assert sum(os.path.exists(f'/proc/self/fd/{fd}') for fd in range(128)) > 6",
    ],
)
def test_variables_and_descriptors_are_not_passed_on(monkeypatch, canaries, tmp_path, stage, probe):
    monkeypatch.setenv("CANARY", SECRET)
    with Path(canaries["FILE"]).open() as file:
        os.set_inheritable(file.fileno(), True)
        plain = f"import os; FILE = {file.name!r}; spare = [os.dup(0) for _ in range(4)]; {probe}"
        subprocess.run([sys.executable, "-c", plain], close_fds=False, check=True)
        with Sandbox() as sandbox:
            assert not reaches(sandbox, stage, probe, canaries, tmp_path)


def test_a_task_has_no_capabilities_and_no_terminal(confined, tmp_path):
    mapper = """
        import os
        def mapper(key, value):
            status = dict(line.split(":") for line in open("/proc/self/status"))
            Wmr.emit(int(status["CapPrm"], 16), (status["NoNewPrivs"].strip(), any(map(os.isatty, range(9)))))
    """
    assert Runner(confined, tmp_path)("x", mapper).output == "0\t('1', False)\n"


@pytest.mark.parametrize("source", ['const char *s =\n#include "{}"\n;', 'asm(".incbin \\"{}\\"");'])
def test_a_compiler_cannot_read_a_canary(confined, unconfined, tmp_path, source):
    gcc = need(shutil.which("gcc", path="/usr/bin"), "gcc")
    canary = tmp_path / "canary.h"
    canary.write_text(f'"{SECRET}"')
    compiler = {
        "source_file": "program.c",
        "check": [[gcc, "-shared", "-fPIC", "program.c", "-o", "program"]],
        "env": {"PATH": "/usr/bin"},
        "readable": ["/usr/bin", "/usr/lib/gcc", "/usr/libexec/gcc", "/usr/include"],
    }
    harmless = build_with(confined, tmp_path, "#include <stdio.h>\nint one = 1;", **compiler)
    assert Path(harmless.folder, "program").stat().st_size
    with pytest.raises(ProgramError, match=r"canary\.h") as caught:
        build_with(confined, tmp_path, source.format(canary), **compiler)
    assert SECRET not in str(caught.value)
    leaked = build_with(unconfined, tmp_path, source.format(canary), **compiler)
    assert SECRET.encode() in Path(leaked.folder, "program").read_bytes()


def test_a_task_cannot_read_the_product_around_its_harness(confined, unconfined, canaries, tmp_path):
    probe = f"open({str(ROOT / 'src/webmapreduce/settings.py')!r})"
    assert reaches(unconfined, "run", probe, canaries, tmp_path)
    assert not reaches(confined, "run", probe, canaries, tmp_path)

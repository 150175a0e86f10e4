"""The daemons as processes: launch them, tell whether they run, end them, and read why one failed."""

import contextlib
import fcntl
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from webmapreduce.model.errors import HostError

CLASSES = {
    "namenode": "org.apache.hadoop.hdfs.server.namenode.NameNode",
    "datanode": "org.apache.hadoop.hdfs.server.datanode.DataNode",
    "resourcemanager": "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager",
    "nodemanager": "org.apache.hadoop.yarn.server.nodemanager.NodeManager",
    "historyserver": "org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer",
}
GRACE_SECONDS = 10


def node_names(count: int) -> list[str]:
    return [f"nodemanager{number if number > 1 else ''}" for number in range(1, count + 1)]


def kind_of(name: str) -> str:
    return name.rstrip("0123456789")


def log_of(home: Path, name: str) -> Path:
    return home / "logs" / f"{name}.log"


def pid_of(home: Path, name: str) -> int | None:
    """A daemon holds a lock on the file that records its id, so an id that has passed to another is never returned."""
    with contextlib.suppress(FileNotFoundError), (home / "run" / f"{name}.pid").open() as record:
        try:
            fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(record.read() or 0) or None
    return None


def launch(home: Path, name: str) -> None:
    arguments = []
    if kind_of(name) == "nodemanager":
        arguments = [f"-Dyarn.nodemanager.{kind}-dirs={home}/nodes/{name}/{kind}" for kind in ("local", "log")]
    with (home / "run" / f"{name}.pid").open("w") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.write(str(_spawn(home, name, arguments, [record.fileno()]).pid))


def format_hdfs(home: Path) -> None:
    """Make an empty file system, unless there is one. It appears whole or not at all."""
    if (home / "hdfs/name").exists():
        return
    shutil.rmtree(home / "hdfs", ignore_errors=True)
    arguments = [f"-Ddfs.namenode.name.dir=file://{home}/hdfs/new", "-format", "-nonInteractive"]
    with _spawn(home, "namenode", arguments, []) as formatting:
        try:
            if formatting.wait():
                raise failure(home, "namenode", "could not format HDFS")
        finally:
            formatting.kill()  # Ctrl+C does not reach its session
    (home / "hdfs/new").rename(home / "hdfs/name")


def end(home: Path, names: Sequence[str], *, kill: bool = False) -> None:
    """End these daemons side by side, and then the containers that they have left."""
    for how in [signal.SIGKILL] if kill else [signal.SIGTERM, signal.SIGKILL]:
        _signal([pid for name in names if (pid := pid_of(home, name))], how)
        deadline = time.monotonic() + GRACE_SECONDS
        while any(pid_of(home, name) for name in names) and time.monotonic() < deadline:
            time.sleep(0.05)
    deadline = time.monotonic() + GRACE_SECONDS
    while (left := _containers(home, names)) and time.monotonic() < deadline:
        _signal(left, signal.SIGKILL)
        time.sleep(0.05)


def failure(home: Path, name: str, what: str) -> HostError:
    lines = log_of(home, name).read_text(errors="replace").splitlines()
    causes = [
        line for line in lines if re.match(r"\S+ \S+ (ERROR|FATAL) |Caused by: |Error|[\w.]+(Exception|Error)\b", line)
    ]
    shown = "".join(f"\n  {line[:400]}" for line in list(dict.fromkeys(causes or lines))[-4:])
    return HostError(f"Hadoop's {name} {what}. From {log_of(home, name)}:{shown}")


def _spawn(home: Path, name: str, arguments: list[str], held: list[int]) -> subprocess.Popen[bytes]:
    # The daemons outlive this command and start users' tasks, so they get none of its secrets or Hadoop options.
    environment = {key: os.environ[key] for key in ("PATH", "HOME", "TZ", "HADOOP_OPTS") if key in os.environ}
    environment |= {"LANG": "C.UTF-8", "HADOOP_CLIENT_OPTS": f"-Xmx512m -Dhadoop.log.dir={home}/logs"}
    log = log_of(home, name)
    log.parent.mkdir(exist_ok=True)
    with contextlib.suppress(FileNotFoundError):
        log.replace(log.with_suffix(".log.1"))
    with log.open("wb") as output:
        return subprocess.Popen(
            [home / "bin/hadoop", CLASSES[kind_of(name)], *arguments],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=held,
            start_new_session=True,
        )


def _containers(home: Path, names: Sequence[str]) -> list[int]:
    """Containers have sessions of their own. They are known by the folder that YARN names in their environment."""
    marks = tuple(f"LOCAL_DIRS={home}/nodes/{name}/local".encode() for name in names)
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if any(entry.startswith(marks) for entry in (process / "environ").read_bytes().split(b"\0")):
                found.append(int(process.name))
    return found


def _signal(pids: list[int], how: signal.Signals) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, how)

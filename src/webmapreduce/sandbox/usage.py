"""Measure what a command's processes hold. Without /proc, only the folder can be measured."""

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

TICKS = os.sysconf("SC_CLK_TCK")
# Mapped files are left out: they are the toolchain, which all tasks share.
MEMORY = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s+(\d+) kB", re.MULTILINE)
DISK_BLOCK = 4096


@dataclass
class Usage:
    cpu_seconds: float = 0
    memory_bytes: int = 0
    threads: int = 0
    processes: int = 0


def usage_of(pids: list[int]) -> Usage:
    total = Usage()
    for pid in pids:
        with contextlib.suppress(OSError):  # it has just ended
            # The command's name, in brackets, may hold anything. Field 3 of proc_pid_stat(5) follows it.
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            total.cpu_seconds += sum(map(int, fields[11:15])) / TICKS
            total.threads += int(fields[17])
            total.processes += 1
            total.memory_bytes += _memory_of(pid)
    return total


def _memory_of(pid: int) -> int:
    # Once the first thread has ended, only the others' entries show the memory.
    for thread in Path(f"/proc/{pid}/task").iterdir():
        if sizes := MEMORY.findall((thread / "status").read_bytes()):
            return 1024 * sum(map(int, sizes))
    return 0


def members_of(group: int) -> list[int]:
    members = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.getpgid(int(entry.name)) == group:
                members.append(int(entry.name))
    return members


def size_of(folder: str) -> int:
    size = 0
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with contextlib.suppress(OSError):
                size += max(Path(parent, name).lstat().st_size, DISK_BLOCK)
    return size

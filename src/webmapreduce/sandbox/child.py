"""One command as its supervisor sees it: a process group to hold to its caps."""

import contextlib
import math
import os
import signal
import time

from webmapreduce.sandbox.command import Command, Exit, Verdict
from webmapreduce.sandbox.launch import launch
from webmapreduce.sandbox.usage import Usage, members_of, size_of, usage_of

# Out of time, a command first gets SIGXCPU, so that it can say where it was.
GRACE_SECONDS = 0.5
LOWEST_PRIORITY, HOG_SHARE = 19, 0.5


class Child:
    def __init__(self, command: Command, abi: int, fds: list[int]) -> None:
        self.command = command
        self.faults, faults = os.pipe()
        supervisor = os.getpid()
        self.pid = os.fork()
        if self.pid == 0:
            launch(command, abi, fds, faults, supervisor)
        os.close(faults)
        with contextlib.suppress(OSError):  # whichever side is first makes the group
            os.setpgid(self.pid, self.pid)
        self.renewed_at = time.monotonic()
        self.renewed_cpu = 0.0
        self.yield_at = math.inf if command.yield_after is None else self.renewed_at + command.yield_after
        self.kill_at = math.inf
        self.usage = Usage()
        self.verdict: Verdict | None = None
        self.exit: Exit | None = None

    def renew(self) -> None:
        self.renewed_at, self.renewed_cpu = time.monotonic(), self.usage.cpu_seconds

    def watch(self) -> None:
        now = time.monotonic()
        # One that has merely had to wait for a core is no hog, and would starve at the lowest priority.
        if now > self.yield_at and self.usage.cpu_seconds > HOG_SHARE * (self.command.yield_after or 0):
            self.yield_at = math.inf
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PGRP, self.pid, LOWEST_PRIORITY)
        if self.verdict is None:
            self.verdict = self._judge(now)
            if self.verdict in (Verdict.CPU, Verdict.CLOCK):
                self.signal(signal.SIGXCPU)
                self.kill_at = now + GRACE_SECONDS
            elif self.verdict:
                self.kill_at = now
        if now >= self.kill_at:
            self.signal(signal.SIGKILL)

    def _judge(self, now: float) -> Verdict | None:
        caps, build = self.command.caps, self.command.build
        self.usage = usage = usage_of(members_of(self.pid) if build else [self.pid])
        passed = {
            Verdict.PROCESSES: usage.processes > caps.processes,
            Verdict.THREADS: usage.threads > caps.threads,
            Verdict.MEMORY: usage.memory_bytes > caps.memory_bytes,
            Verdict.FOLDER: build and size_of(self.command.folder) >= caps.file_bytes,
            Verdict.CPU: usage.cpu_seconds - self.renewed_cpu > caps.cpu_seconds,
            Verdict.CLOCK: now - self.renewed_at > caps.clock_seconds,
        }
        return next((verdict for verdict in passed if passed[verdict]), None)

    def ended(self, status: int, cpu_seconds: float) -> None:
        """Its first process has been reaped."""
        with os.fdopen(self.faults, encoding="utf-8") as faults:
            fault = faults.read()
        if self.command.build and size_of(self.command.folder) >= self.command.caps.file_bytes:
            self.verdict = self.verdict or Verdict.FOLDER
        self.exit = Exit(os.waitstatus_to_exitcode(status), cpu_seconds, self.verdict, fault)

    def signal(self, number: int) -> bool:
        """Signal the whole group, and say whether any of it was left."""
        try:
            os.killpg(self.pid, number)
        except (ProcessLookupError, PermissionError):
            return False
        return True

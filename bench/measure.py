"""Time a command, and find the peak memory of all its processes together."""

import contextlib
import math
import os
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from webmapreduce.machine import core_count

WMR = Path(sys.executable).with_name("wmr")
CORES = core_count()
SAMPLE_SECONDS = 0.1
Command = Sequence[str | Path]


class Failed(click.ClickException):
    """A command failed, or gave a wrong result."""


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_bytes: int = 0
    over: bool = False  # it was stopped after `seconds`

    def __str__(self) -> str:
        if self.over:
            return f"over {self.seconds:g} s"
        return f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.0f} ms"


def median(runs: Sequence[Measure]) -> Measure:
    seconds = statistics.median(each.seconds for each in runs)
    return Measure(seconds, max(each.peak_bytes for each in runs), any(x.over and x.seconds <= seconds for x in runs))


def measure(command: Command, cap: float = math.inf, env: Mapping[str, str] | None = None) -> Measure:
    peaks = [0]
    done, over = threading.Event(), threading.Event()
    began = time.perf_counter()
    process = subprocess.Popen(
        command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, process_group=0
    )
    root = psutil.Process(process.pid)

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            with contextlib.suppress(psutil.Error, ProcessLookupError):
                peaks.append(sum(each.memory_info().rss for each in [root, *root.children(recursive=True)]))
                if time.perf_counter() - began > cap:
                    over.set()
                    os.killpg(process.pid, signal.SIGKILL)

    threading.Thread(target=sample).start()
    try:
        log = process.communicate()[0]
    finally:
        done.set()
        if process.poll() is None:  # Ctrl+C does not reach another process group
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
    if over.is_set():
        return Measure(cap, max(peaks), over=True)
    if process.returncode:
        raise Failed(f"{command[0]} failed:\n{log.decode(errors='replace')}")
    return Measure(time.perf_counter() - began, max(peaks))


def shell(script: str) -> Command:
    return ["bash", "-e", "-o", "pipefail", "-c", script]


def call(command: Command, env: Mapping[str, str] | None = None) -> str:
    """Run a command that is not timed, and return its output."""
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise Failed(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def private_environment(data: Path) -> dict[str, str]:
    """For a site or cluster of our own: no variable may lead it to the user's database, storage or cluster."""
    return {name: value for name, value in os.environ.items() if not name.startswith("WMR_")} | {"WMR_DATA": str(data)}

"""Time a command or a pipeline, and find the peak memory of all its processes together."""

import contextlib
import hashlib
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from webmapreduce.engines.local.slots import slot_count
from webmapreduce.settings import load_settings

WMR = Path(sys.executable).with_name("wmr")
SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_bytes: int


def measure(command: Sequence[str | Path]) -> Measure:
    peaks = [0]
    done = threading.Event()
    began = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    root = psutil.Process(process.pid)

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            with contextlib.suppress(psutil.Error):
                peaks.append(sum(each.memory_info().rss for each in [root, *root.children(recursive=True)]))

    threading.Thread(target=sample).start()
    try:
        log = process.communicate()[1]
    finally:
        done.set()
    if process.returncode:
        sys.exit(f"{command[0]} failed:\n{log}")
    return Measure(time.perf_counter() - began, max(peaks))


def piped(mapper: str, reducer: str, data: Path, output: Path) -> Measure:
    """`mapper | sort | reducer`, where both are shell commands."""
    # On a pipe, sort keeps a buffer too small to use its threads unless it is given a size.
    sort = f"LC_ALL=C sort --parallel={slot_count(load_settings())} --buffer-size=1G"
    script = f"{mapper} <{shlex.quote(str(data))} | {sort} | {reducer} >{shlex.quote(str(output))}"
    return measure(["bash", "-o", "pipefail", "-c", script])


def digest(paths: Sequence[Path]) -> str:
    checksum = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                checksum.update(chunk)
    return checksum.hexdigest()

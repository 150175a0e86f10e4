"""Fetch jars with Maven, from whatever repository its user has set it to use."""

import subprocess
import tempfile
import threading
import time
from pathlib import Path

from webmapreduce.model.errors import HostError, Killed
from webmapreduce.model.units import printable, time_text

SECONDS = 600  # Maven itself may wait half an hour for a network that drops its packets
CAUSE_CHARACTERS = 600


def download(artifact: str, jar: Path, stop: threading.Event) -> None:
    """The jar appears whole or not at all. Those that it depends on are not fetched."""
    with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
        goal = ["dependency:copy", f"-Dartifact={artifact}", "-DoutputDirectory=."]
        cause = run(goal, Path(scratch), stop)
        fetched = next(Path(scratch).glob("*.jar"), None)
        if cause or not fetched:
            raise HostError(
                f"Maven could not fetch {artifact}. Check the network, that this user can write ~/.m2, and any mirror "
                f"or proxy in ~/.m2/settings.xml. Then run wmr doctor.\n{cause}".strip()
            )
        fetched.rename(jar)


def run(goal: list[str], folder: Path, stop: threading.Event) -> str:
    """Why it failed, or nothing."""
    command = ["mvn", "--batch-mode", "--quiet", *goal]
    log, deadline = folder / "log", time.monotonic() + SECONDS
    with (
        log.open("wb") as sink,
        subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink) as maven,
    ):
        try:
            while maven.poll() is None:
                if stop.wait(0.05):
                    raise Killed
                if time.monotonic() > deadline:
                    return f"It had not finished after {time_text(SECONDS)}."
        finally:
            maven.kill()
    if not maven.returncode:
        return ""
    first = log.read_text(encoding="utf-8", errors="replace").replace("\x1b[0m", "").strip().partition("\n")[0]
    return printable(first[:CAUSE_CHARACTERS]) or f"It ended with status {maven.returncode}."

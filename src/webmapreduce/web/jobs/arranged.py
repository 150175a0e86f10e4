"""Searched and sorted copies of outputs. Each is made once, and then pages as fast as the output itself."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from webmapreduce.engines.local.arrange import Arrangement, arrange
from webmapreduce.locks import lock_one
from webmapreduce.machine import slot_count
from webmapreduce.model.errors import HostError, WmrError
from webmapreduce.model.units import MIB
from webmapreduce.storage.disk import Disk
from webmapreduce.storage.locations import AnyPath, locate
from webmapreduce.storage.paging import parts_in, write_index
from webmapreduce.web import site

if TYPE_CHECKING:  # this module also runs alone, before Django has started
    from webmapreduce.web.datasets.models import Dataset

SMALL_BYTES = 2 * MIB  # arranged within the request
KEPT_SMALL_COPIES, SMALL_COPY_BYTES = 3, 64 * MIB  # of a user's earlier copies
WAIT_SECONDS = 1
FAILED = "failed"


def arranged(output: "Dataset", how: Arrangement) -> AnyPath | None:
    """An indexed folder, or None while it is being made. Ask again until it is there."""
    if how == Arrangement():
        return output.root
    data = site.settings().data
    folder = (
        data / "views" / str(output.owner_id) / f"{output.id}-{hashlib.sha256(repr(how).encode()).hexdigest()[:16]}"
    )
    if not folder.exists() and output.size <= SMALL_BYTES:
        _make(output.root, how, folder)
    elif not folder.exists():
        _make_in_background(output, how, folder)
    if (folder / FAILED).exists():
        message = (folder / FAILED).read_text()
        shutil.rmtree(folder, ignore_errors=True)
        raise HostError(f"The output could not be arranged. {message}")
    return folder if folder.exists() else None


def forget(dataset: "Dataset", **_: object) -> None:
    for folder in site.settings().data.glob(f"views/{dataset.owner_id}/{dataset.id}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _make_in_background(output: "Dataset", how: Arrangement, folder: Path) -> None:
    """In a process at low priority: one at a time for a user, and one for each core."""
    locks = site.settings().data / "locks"
    shared = [locks / f"view-{number}" for number in range(slot_count(site.settings()))]
    with contextlib.ExitStack() as attempt:
        if not (lock_one([locks / f"view-for-{output.owner_id}"], attempt) and lock_one(shared, attempt)):
            return
        held = attempt.pop_all()

    def run() -> None:
        order = json.dumps([os.getpid(), str(output.root), asdict(how), str(folder)])
        with held:
            if subprocess.run([sys.executable, "-P", "-m", __name__], input=order, text=True).returncode:
                folder.mkdir(parents=True, exist_ok=True)
                (folder / FAILED).write_text("Try again, and tell the administrator if this goes on.")

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(WAIT_SECONDS)


def _make(output: AnyPath, how: Arrangement, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileNotFoundError):  # another request is doing the same
        for place, old in enumerate(sorted(folder.parent.iterdir(), key=lambda each: -each.stat().st_mtime)):
            if place >= KEPT_SMALL_COPIES or sum(part.stat().st_size for part in old.glob("part-*")) > SMALL_COPY_BYTES:
                shutil.rmtree(old, ignore_errors=True)
    with site.scratch() as scratch:
        made = scratch / "view"
        made.mkdir()
        try:
            disk = Disk(scratch, site.settings().limits.disk_reserve_bytes)
            arrange(parts_in(output), how, made / "part-0", scratch, disk)
            write_index(made)
        except WmrError as error:
            (made / FAILED).write_text(str(error))
        with contextlib.suppress(OSError):  # another request was first
            made.rename(folder)


if __name__ == "__main__":
    parent, output_folder, arrangement, target = json.load(sys.stdin)
    site.work_in_background(parent)
    site.start_django()
    signal.alarm(site.settings().limits.job_seconds)
    _make(locate(output_folder), Arrangement(**arrangement), Path(target))

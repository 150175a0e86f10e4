"""Keep a disk's last free space for everything else on the machine."""

import os
import shutil
from pathlib import Path

from webmapreduce.model.errors import Failure, HostError, LimitError
from webmapreduce.model.units import KIB, MIB, size_text

ENTRY_BYTES = 4 * KIB


def footprint(size: int, entries: int) -> int:
    """What files and folders take on a disk, where even an empty one is not free."""
    return size + max(0, entries - 1) * ENTRY_BYTES


class Disk:
    def __init__(self, folder: Path, reserve: int) -> None:
        self._folder, self._reserve = folder, reserve
        self._unchecked = 0

    def room(self) -> int:
        return max(0, shutil.disk_usage(self._folder).free - self._reserve)

    def claim(self, size: int) -> None:
        """Call before a write. It looks once a MiB, so the smallest jobs run even on a nearly full disk."""
        self._unchecked += size
        if self._unchecked > MIB:
            self._unchecked = 0
            if size > self.room():
                message = f"The disk is nearly full, and its last {size_text(self._reserve)} is kept free."
                raise LimitError(Failure(message, ours=True))


def disk_fault(error: OSError) -> HostError:
    return HostError(f"The files could not be written: {error.strerror or error}.")


def sync(path: Path) -> None:
    """Put a file, or a folder's files, on the disk before the database says that they are there."""
    for each in filter(Path.is_file, [path, *path.rglob("*")]):
        with each.open("rb") as file:
            os.fsync(file)

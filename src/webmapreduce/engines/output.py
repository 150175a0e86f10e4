"""Make a job's output folder appear whole, or not at all."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.report import Phase
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.storage.disk import disk_fault

SUCCESS = "_SUCCESS"


def part_name(number: int, phase: Phase = Phase.REDUCE) -> str:
    return f"part-{phase[0]}-{number:05}"


@contextlib.contextmanager
def atomic_output(output: Path, sandbox: Sandbox) -> Iterator[Path]:
    """Yields the folder in which to write the parts. It is on the output's disk, and hidden from readers."""
    output = output.resolve()
    require_empty(output)
    nearest = next(folder for folder in (output, *output.parents) if folder.exists())
    with sandbox.scratch(nearest, prefix=".wmr-") as scratch:
        parts = scratch / "parts"
        parts.mkdir()
        yield parts
        if nearest == output:  # it may be a mount point or the working folder, so it is not replaced
            for part in parts.iterdir():
                part.rename(output / part.name)
            (output / SUCCESS).touch()
        else:
            (parts / SUCCESS).touch()
            output.parent.mkdir(parents=True, exist_ok=True)
            parts.rename(output)


def move_output(finished: Path, output: Path, sandbox: Sandbox) -> None:
    """The two may be on different disks."""
    try:
        with atomic_output(output, sandbox) as parts:
            for file in list(finished.iterdir()):
                if file.name != SUCCESS:
                    shutil.move(file, parts / file.name)
    except OSError as error:
        raise disk_fault(error) from error


def require_empty(output: Path) -> None:
    try:
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise InputError(f"{output.resolve()} exists and is not an empty folder.")
    except OSError as error:
        raise disk_fault(error) from error

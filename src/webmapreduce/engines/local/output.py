"""Make a job's output folder appear whole, or not at all."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.sandbox.client import Sandbox

SUCCESS = "_SUCCESS"


def part_name(number: int) -> str:
    return f"part-r-{number:05}"


@contextlib.contextmanager
def atomic_output(output: Path, sandbox: Sandbox) -> Iterator[Path]:
    """Yields the folder in which to write the parts. It is on the output's disk, and hidden from readers."""
    output = output.resolve()
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} exists and is not an empty folder.")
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

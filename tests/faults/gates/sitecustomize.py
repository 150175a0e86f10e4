"""Loaded into a site under test, to hold it at moments that are otherwise too brief to catch.

A gate is a file in the folder GATES. The first thread to reach it renames it, and waits until it is removed.
"""

import contextlib
import os
import time
from pathlib import Path

BEFORE_WRITING = {"run-0": "shuffling", "report.json": "publishing", "last-file": "importing"}
AFTER_MOVING_INTO = {"datasets": "placing", "jobs": "committing"}  # both are within a transaction
real_open, real_rename, real_write_text = Path.open, Path.rename, Path.write_text


def wait_at(name):
    if name:
        with contextlib.suppress(FileNotFoundError):
            gates = Path(os.environ["GATES"])
            taken = real_rename(gates / name, gates / f"{name}.{os.urandom(4).hex()}")
            while taken.exists():
                time.sleep(0.02)


def gated_open(path, mode="r", *args, **options):
    wait_at("w" in mode and BEFORE_WRITING.get(path.name))
    return real_open(path, mode, *args, **options)


def gated_rename(path, target):
    moved = real_rename(path, target)
    wait_at(AFTER_MOVING_INTO.get(moved.parent.name))
    return moved


def gated_write_text(path, text, *args, **options):
    wait_at(text.startswith("# the second step") and "between-steps")
    return real_write_text(path, text, *args, **options)


Path.open, Path.rename, Path.write_text = gated_open, gated_rename, gated_write_text

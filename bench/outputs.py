"""Ways for two outputs to agree. An output is a file, or a folder of parts."""

import hashlib
import os
import subprocess
from pathlib import Path

LAST_DIGIT = 1.01e-4  # of a mean that is rounded to four places


def parts_of(output: Path) -> list[Path]:
    return sorted(output.glob("part-*")) if output.is_dir() else [output]


def digest(paths: list[Path]) -> str:
    checksum = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                checksum.update(chunk)
    return checksum.hexdigest()


def same_bytes(ours: Path, theirs: Path) -> bool:
    return digest(parts_of(ours)) == digest(parts_of(theirs))


def same_lines(ours: Path, theirs: Path) -> bool:
    """For a system that hashes keys."""
    return _sorted(ours) == _sorted(theirs)


def same_means(ours: Path, theirs: Path) -> bool:
    """For a rewrite that adds floats in another order, which can tip their rounding."""
    left, right = ([line.split(b"\t") for line in _sorted(each).splitlines()] for each in (ours, theirs))
    return len(left) == len(right) and all(
        a[0] == b[0] and abs(float(a[1]) - float(b[1])) <= LAST_DIGIT for a, b in zip(left, right, strict=True)
    )


def _sorted(output: Path) -> bytes:
    env = os.environ | {"LC_ALL": "C"}
    return subprocess.check_output(["sort", *parts_of(output)], stdin=subprocess.DEVNULL, env=env)

"""Read a range of keys from all the runs, in order."""

import bisect
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from webmapreduce.engines.local.sort import Run
from webmapreduce.model.units import KIB, MIB

CHUNK_BYTES = 128 * KIB
MOST_RUNS, MERGE_MEMORY = 64, 192 * MIB
PAST_ALL_KEYS = b"\xff"  # a byte that UTF-8 never holds


def read_keys(runs: Sequence[Run], low: bytes, high: bytes) -> Iterator[bytes]:
    """Chunks of whole lines, in order."""
    readers = [_chunks(run.path, low, high) for run in runs]
    return readers[0] if len(readers) == 1 else _merged(readers)


def narrowed(runs: Sequence[Run], claim: Callable[[int], None]) -> list[Run]:
    """Merge runs until a line from each of them fits in memory at once."""
    runs = list(runs)
    while len(runs) > (width := max(2, min(MOST_RUNS, MERGE_MEMORY // max([1, *(run.widest for run in runs)])))):
        taken = runs[: min(width, len(runs) - width + 1)]
        merged = Run(Path(f"{taken[0].path}+"), max(run.widest for run in taken))
        with merged.path.open("wb") as file:
            for chunk in read_keys(taken, b"", PAST_ALL_KEYS):
                claim(len(chunk))
                file.write(chunk)
        for run in taken:
            run.path.unlink()
        runs = [*runs[len(taken) :], merged]
    return runs


def _merged(readers: Sequence[Iterator[bytes]]) -> Iterator[bytes]:
    """Merge a chunk at a time: list.sort merges sorted stretches far faster than a heap would."""
    heads: dict[Iterator[bytes], list[bytes]] = {reader: [] for reader in readers}
    while heads := {
        reader: more for reader, lines in heads.items() if (more := lines or next(reader, b"").split(b"\n")[:-1])
    }:
        safe = min(lines[-1] for lines in heads.values())
        ready: list[bytes] = []
        for lines in heads.values():
            end = bisect.bisect(lines, safe)
            ready += lines[:end]
            del lines[:end]
        ready.sort()
        # Long lines go one by one, so that no chunk holds one from each run.
        step = len(ready) if sum(map(len, ready)) <= MOST_RUNS * 2 * CHUNK_BYTES else 1
        for start in range(0, len(ready), step):
            yield b"\n".join([*ready[start : start + step], b""])


def _chunks(path: Path, low: bytes, high: bytes) -> Iterator[bytes]:
    with path.open("rb", buffering=CHUNK_BYTES) as file:
        size = path.stat().st_size
        start = _offset_of(file, low, 0, size) if low else 0
        end = size if high == PAST_ALL_KEYS else _offset_of(file, high, start, size)
        file.seek(start)
        while (left := end - file.tell()) > 0:
            yield file.read(min(CHUNK_BYTES, left) - 1) + file.readline()


def _offset_of(file: BinaryIO, key: bytes, low: int, high: int) -> int:
    """Where the first line at or after `key` starts. `low` and `high` are starts of lines."""
    while low < high:
        file.seek((low + high) // 2)
        file.readline()
        probe = file.tell() if file.tell() < high else file.seek(low)
        if file.readline() < key:
            low = file.tell()
        else:
            high = probe
    return low

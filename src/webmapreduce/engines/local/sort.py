"""Sort spills into runs, a bounded batch at a time."""

import glob
import importlib
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.engines.keys import MOSTLY_DISTINCT
from webmapreduce.engines.local.spill import LONG_BLOCK_BYTES, Spill
from webmapreduce.model.errors import HostError, Killed
from webmapreduce.model.units import MIB

BATCH_BYTES, LONG_BATCH_BYTES = 192 * MIB, 128 * MIB
DUCKDB_MEMORY = 640 * MIB
DUCKDB_THREAD_MEMORY = 80 * MIB
# Python sorts this many records in the time that DuckDB takes to import.
FEW_RECORDS, FEW_BYTES = 300_000, 32 * MIB
LARGE_INPUT_BYTES = 16 * MIB
REPEATS_SAMPLE_BYTES = MIB

# One column, with LF as its delimiter and no quoting, is the only way to read any line exactly.
RECORDS = f"""read_csv($spills, columns = {{'record': 'VARCHAR'}}, delim = '\n', quote = '', escape = '',
    header = true, auto_detect = false, hive_partitioning = false, max_line_size = {2 * LONG_BLOCK_BYTES},
    buffer_size = {4 * LONG_BLOCK_BYTES})"""
COUNTED = f"SELECT record, count(*) FROM {RECORDS} GROUP BY record ORDER BY record"
PLAIN = f"SELECT record FROM {RECORDS} ORDER BY record"
TO_RUN = "COPY ({query}) TO $run (FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '', ESCAPE '')"

_duckdb_turn = threading.Lock()  # a web process runs many tests at once, but has memory for one sort


@dataclass(frozen=True)
class Run:
    """A file of sorted records."""

    path: Path
    widest: int  # no line is much longer


def warm_up(input_bytes: int) -> None:
    """Import DuckDB while a large job's programs are being built, when a core is idle."""
    if input_bytes > LARGE_INPUT_BYTES:
        threading.Thread(target=importlib.import_module, args=["duckdb"]).start()


def worth_counting(spills: Sequence[Spill]) -> bool:
    """Whether so many records repeat that it pays to pass each on once, with its count."""
    chosen = [spill for spill in spills if not spill.long_lines]
    chosen = chosen[:: len(chosen) // 16 + 1]
    lines: list[bytes] = []
    for spill in chosen:
        with spill.path.open("rb") as file:
            lines += file.read(REPEATS_SAMPLE_BYTES // len(chosen)).split(b"\n")[1:-1]
    return len(set(lines)) < MOSTLY_DISTINCT * len(lines)


def batches(spills: Sequence[Spill]) -> Iterator[list[Spill]]:
    for long_lines, most in ((False, BATCH_BYTES), (True, LONG_BATCH_BYTES)):
        batch: list[Spill] = []
        for spill in (spill for spill in spills if spill.long_lines == long_lines):
            if batch and sum(each.size for each in batch) + spill.size > most:
                yield batch
                batch = []
            batch.append(spill)
        if batch:
            yield batch


def sort_batch(batch: Sequence[Spill], path: Path, threads: int, stop: threading.Event, *, counted: bool) -> Run:
    few = sum(spill.records for spill in batch) <= FEW_RECORDS and sum(spill.size for spill in batch) <= FEW_BYTES
    if few or batch[0].long_lines:
        _sort_in_python(batch, path, counted)
    else:
        while not _duckdb_turn.acquire(timeout=0.05):
            if stop.is_set():
                raise Killed
        try:
            _sort_in_duckdb(batch, path, counted, threads, stop)
        finally:
            _duckdb_turn.release()
    for spill in batch:
        spill.path.unlink()
    return Run(path, max(spill.widest for spill in batch))


def _sort_in_python(batch: Sequence[Spill], path: Path, counted: bool) -> None:
    lines: list[bytes] = []
    for spill in batch:
        with spill.path.open("rb") as file:
            lines += file.readlines()[1:]
    with path.open("wb") as run:
        if counted:
            counts = Counter(lines)
            run.writelines(b"%b\t%d\n" % (line[:-1], counts[line]) for line in sorted(counts))
        else:
            lines.sort()
            run.writelines(lines)


def _sort_in_duckdb(batch: Sequence[Spill], path: Path, counted: bool, threads: int, stop: threading.Event) -> None:
    import duckdb  # slow to import, so small jobs never do

    config: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": f"{DUCKDB_MEMORY}B",
        "threads": min(threads, DUCKDB_MEMORY // DUCKDB_THREAD_MEMORY),
        "temp_directory": f"{path}-overflow",
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    done = threading.Event()
    with duckdb.connect(config=config) as connection:

        def interrupt_on_stop() -> None:
            while not done.wait(0.05):
                if stop.is_set():
                    connection.interrupt()

        interrupter = threading.Thread(target=interrupt_on_stop, daemon=True)
        interrupter.start()
        try:
            connection.execute("SET enable_progress_bar = false")
            files = {"spills": [glob.escape(str(spill.path)) for spill in batch], "run": str(path)}
            connection.execute(TO_RUN.format(query=COUNTED if counted else PLAIN), files)
        except duckdb.Error as error:
            raise Killed() if stop.is_set() else HostError(f"The shuffle failed: {error}") from error
        finally:
            done.set()
            interrupter.join()

"""A test job's data flow: its four columns, and which rows of each led to which."""

import bisect
import functools
import itertools
import json
import operator
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from webmapreduce.model.report import Phase, Trace
from webmapreduce.model.units import KIB, MIB

RECORDS, PAIRS, GROUPS, RESULTS = COLUMNS = ("records", "pairs", "groups", "results")
MOST_ROWS, MOST_BYTES = 500_000, 8 * MIB  # kept of each column
FIELD_BYTES = 8 * KIB  # kept of a key or value
MOST_VALUES, VALUE_BYTES = 30, 400  # kept of each group; its pairs show the rest
MARKS, CUT = "flow-marks.json", "flow-cut"


def save(traces: dict[Phase, Trace], folder: Path) -> None:
    """Each column is a file of lines. CR parts a row's fields, because no datum can hold one."""
    mapping, reducing = (traces.get(phase, Trace()) for phase in (Phase.MAP, Phase.REDUCE))
    columns = (_lines(mapping.input), _lines(mapping.output), _groups(reducing.input), _lines(reducing.output))
    cut = [_write(rows, folder / f"flow-{name}") for name, rows in zip(COLUMNS, columns, strict=True)]
    marks = {RECORDS: mapping.marks[: MOST_ROWS + 1], GROUPS: reducing.marks[: MOST_ROWS + 1]}
    (folder / MARKS).write_text(json.dumps(marks))
    if any(cut):
        (folder / CUT).touch()


def _write(rows: Iterator[bytes], path: Path) -> bool:
    """Says whether rows were left out."""
    kept, size = [], 0
    for row in itertools.islice(rows, MOST_ROWS):
        if len(row) > FIELD_BYTES:
            row = b"\r".join(field[:FIELD_BYTES] for field in row.split(b"\r"))
        kept.append(row)
        if (size := size + len(row)) > MOST_BYTES:
            break
    path.write_bytes(b"\n".join([*kept, b""]))
    return next(rows, None) is not None


def _lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    return itertools.chain.from_iterable(block.split(b"\n")[:-1] for block in blocks)


def _groups(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Each is the key, how many values it has, and the first of those."""
    fields = _lines(blocks)
    for key, rows in itertools.groupby(zip(fields, fields, fields, strict=True), operator.itemgetter(0)):
        total, values = 0, []
        for _, value, count in rows:
            if total < MOST_VALUES:
                values += [value[:VALUE_BYTES]] * min(int(count), MOST_VALUES - total)
            total += int(count)
        yield b"\r".join((key, b"%d" % total, *values))


class Flow:
    def __init__(self, folder: Path) -> None:
        self.rows = {name: (folder / f"flow-{name}").read_bytes().split(b"\n")[:-1] for name in COLUMNS}
        self.cut = (folder / CUT).exists()
        self._folder = folder

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / MARKS).exists()

    def related(self, column: str, row: int) -> dict[str, Sequence[int]]:
        """For each column, the rows that this one came from or went to."""
        pairs: Sequence[int]
        if column in (RECORDS, PAIRS):
            pairs = [row] if column == PAIRS else self._made_by(RECORDS, [row])
            keys = {self._key(PAIRS, pair) for pair in pairs}
            groups = [number for number in range(len(self.rows[GROUPS])) if self._key(GROUPS, number) in keys]
        else:
            groups = [row] if column == GROUPS else self._makers(GROUPS, [row])
            starts = tuple(self._key(GROUPS, group) + b"\r" for group in groups)
            pairs = [number for number, pair in enumerate(self.rows[PAIRS]) if pair.startswith(starts)]
        found = {RECORDS: self._makers(RECORDS, pairs), PAIRS: pairs, GROUPS: groups}
        return found | {RESULTS: self._made_by(GROUPS, groups), column: [row]}

    def find_group(self, text: bytes) -> int | None:
        """The group with this key, or else the first whose key holds the text."""
        keys = [self._key(GROUPS, number) for number in range(len(self.rows[GROUPS]))]
        return keys.index(text) if text in keys else next((n for n, key in enumerate(keys) if text in key), None)

    @functools.cached_property
    def _marks(self) -> dict[str, list[int]]:
        """Call n emitted the rows from mark n up to mark n + 1."""
        return dict(json.loads((self._folder / MARKS).read_text()))

    def _key(self, column: str, row: int) -> bytes:
        return self.rows[column][row].partition(b"\r")[0]

    def _made_by(self, column: str, calls: Iterable[int]) -> list[int]:
        marks, emitted = self._marks[column], len(self.rows[PAIRS if column == RECORDS else RESULTS])
        spans = (range(marks[call], min(marks[call + 1], emitted)) for call in calls if call + 1 < len(marks))
        return list(itertools.islice(itertools.chain.from_iterable(spans), emitted))

    def _makers(self, column: str, emitted: Iterable[int]) -> list[int]:
        marks = self._marks[column]
        calls = {bisect.bisect(marks, row) - 1 for row in emitted}
        return sorted(call for call in calls if 0 <= call < min(len(marks) - 1, len(self.rows[column])))

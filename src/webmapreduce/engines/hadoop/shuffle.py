"""Hand a map task's output to Hadoop's shuffle."""

from collections import Counter
from typing import IO

from webmapreduce.engines.keys import MOSTLY_DISTINCT, KeySample
from webmapreduce.model.job import SortOrder
from webmapreduce.model.units import MIB
from webmapreduce.tasks.order import to_records

BATCH_BYTES, BATCH_DISTINCT_RECORDS = 64 * MIB, 250_000


class CountingWriter:
    """Writes `key TAB value TAB count` lines.

    Hadoop spends far longer on a record than it takes to count one, so a record that repeats is passed on once.
    """

    def __init__(self, output: IO[bytes], order: SortOrder) -> None:
        self._output, self._order = output, order
        self._batch: Counter[bytes] = Counter()
        self._records = self._size = 0
        self._counting = True
        self.sample = KeySample()

    def write(self, pairs: bytes, count: int) -> None:
        records = to_records(pairs, self._order)
        self.sample.add(records)
        if not self._counting:
            self._output.write(records.replace(b"\n", b"\t1\n"))
            return
        self._batch.update(records.split(b"\n")[:-1])
        self._records, self._size = self._records + count, self._size + len(records)
        if self._size > BATCH_BYTES or len(self._batch) > BATCH_DISTINCT_RECORDS:
            self._counting = len(self._batch) < MOSTLY_DISTINCT * self._records
            self.flush()

    def flush(self) -> None:
        self._output.writelines(map(b"%b\t%d\n".__mod__, self._batch.items()))
        self._batch.clear()
        self._records = self._size = 0

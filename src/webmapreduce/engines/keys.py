"""How a job's keys are spread, judged from a sample: the heaviest keys, and even ranges for reduce tasks."""

import bisect
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import AnyStr

from webmapreduce.model.job import SortOrder
from webmapreduce.tasks.order import to_fields

MOST_SAMPLES, SAMPLE_KEY_BYTES = 512, 128
HEAVY_KEYS, HEAVY_SHARE = 8, 0.02
MOSTLY_DISTINCT = 0.8  # above this share of distinct records, counting repeats does not pay


class KeySample:
    """The keys at even steps through a task's output, however that output is cut into blocks."""

    def __init__(self) -> None:
        self.keys: list[bytes] = []
        self.step = 1
        self._seen = 0

    def add(self, records: bytes) -> None:
        while self._seen + len(records) > MOST_SAMPLES * self.step:
            self.keys, self.step = self.keys[::2], self.step * 2
        for offset in range(len(self.keys) * self.step - self._seen, len(records), self.step):
            start = records.rfind(b"\n", 0, offset) + 1
            self.keys.append(records[start : start + SAMPLE_KEY_BYTES].partition(b"\t")[0])
        self._seen += len(records)


def key_bounds(samples: Sequence[KeySample], count: int) -> list[bytes]:
    """The first key of each range but the first."""
    weights = _weights(samples)
    keys = sorted(weights) or [b""]
    totals = list(itertools.accumulate(weights[key] for key in keys))
    return [keys[bisect.bisect_left(totals, totals[-1] * number / count)] for number in range(1, count)]


def heavy_keys(samples: Sequence[KeySample], order: SortOrder) -> dict[str, float]:
    """Each key that takes a noticeable share of the mapper's output, in bytes."""
    weights = _weights(samples)
    shares = heaviest(weights, weights.total())
    # A sample may have been cut within its prefix, before the key.
    return {
        to_fields(key, order).decode(errors="ignore"): share
        for key, share in shares.items()
        if b" " in key or order is SortOrder.ALPHABETIC
    }


def heaviest(weights: Counter[AnyStr], total: int) -> dict[AnyStr, float]:
    return {key: weight / total for key, weight in weights.most_common(HEAVY_KEYS) if weight >= HEAVY_SHARE * total > 0}


def _weights(samples: Sequence[KeySample]) -> Counter[bytes]:
    weights: Counter[bytes] = Counter()
    for sample in samples:
        for key in sample.keys:
            weights[key] += sample.step
    return weights

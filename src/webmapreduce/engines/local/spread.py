"""How a job's keys are spread, judged from a sample: the reduce tasks' ranges, and the heaviest keys."""

import bisect
import itertools
from collections import Counter
from collections.abc import Sequence

from webmapreduce.engines.local.merge import PAST_ALL_KEYS
from webmapreduce.engines.local.spill import KeySample
from webmapreduce.model.job import SortOrder
from webmapreduce.tasks.order import to_fields

HEAVY_KEYS, HEAVY_SHARE = 8, 0.02


def key_bounds(samples: Sequence[KeySample], count: int) -> list[bytes]:
    """Reduce task n takes the keys from bound n up to, but without, bound n + 1."""
    weights = _weights(samples)
    keys = sorted(weights) or [b""]
    totals = list(itertools.accumulate(weights[key] for key in keys))
    inner = [keys[bisect.bisect_left(totals, totals[-1] * number / count)] for number in range(1, count)]
    return [b"", *inner, PAST_ALL_KEYS]


def heavy_keys(samples: Sequence[KeySample], order: SortOrder) -> dict[str, float]:
    """Each key that takes a noticeable share of the mapper's output, in bytes."""
    weights = _weights(samples)
    total = weights.total()
    return {
        to_fields(key, order).decode(errors="ignore"): weight / total
        for key, weight in weights.most_common(HEAVY_KEYS)
        if weight >= HEAVY_SHARE * total
    }


def _weights(samples: Sequence[KeySample]) -> Counter[bytes]:
    weights: Counter[bytes] = Counter()
    for sample in samples:
        for key in sample.keys:
            weights[key] += sample.step
    return weights

"""The programs that can be rewritten for reduceByKey, each under its file's name. A sort and a median cannot."""

import re
import string
from itertools import pairwise
from operator import add, or_


def word_count(lines):
    words = lines.mapPartitions(lambda part: ((word, 1) for line in part for word in line.split()))
    return _text(words.reduceByKey(add), str)


def word_pairs(lines):
    pairs = lines.mapPartitions(lambda part: ((f"{a} {b}", 1) for line in part for a, b in pairwise(line.split())))
    return _text(pairs.reduceByKey(add), str)


def mean_per_key(lines):
    readings = lines.mapPartitions(lambda part: ((row[0], (float(row[2]), 1)) for row in _rows(part)))
    return _text(readings.reduceByKey(_add_both), lambda sums: round(sums[0] / sums[1], 4))


def delay_histogram(lines):
    def flights(part):
        return ((row[8], (int(row[15]), 1)) for row in _rows(part) if row[8] not in ("NA", ""))

    totals = lines.mapPartitions(flights).reduceByKey(_add_both)
    return _text(totals, lambda sums: f"{sums[1]} flights, {sums[0] / sums[1]:.1f} miles")


def anagrams(lines):
    def keyed(part):
        words = (word.strip(string.punctuation) for line in part for word in line.lower().split())
        return (("".join(sorted(word)), {word}) for word in words if len(word) > 2 and word.isalpha())

    groups = lines.mapPartitions(keyed).reduceByKey(or_).filter(lambda pair: len(pair[1]) > 1)
    return _text(groups, lambda words: " ".join(sorted(words)))


def next_word(lines):
    def pairs(part):
        words = re.compile(r"[a-z']+").findall
        return ((pair, 1) for line in part for pair in pairwise(words(line.lower())))

    counts = lines.mapPartitions(pairs).reduceByKey(add)
    best = counts.map(lambda each: (each[0][0], (-each[1], each[0][1]))).reduceByKey(min)
    return _text(best, lambda top: f"{top[1]} {-top[0]}")


def _rows(lines):
    return (line.split(",") for line in lines)


def _add_both(left, right):
    return left[0] + right[0], left[1] + right[1]


def _text(pairs, show):
    """One record for each partition, which is far quicker to write than many."""
    return pairs.mapPartitions(lambda part: filter(None, ["\n".join(f"{key}\t{show(x)}" for key, x in part)]))

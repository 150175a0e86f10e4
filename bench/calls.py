"""Print the seconds that a program's own calls take, with an emit that does nothing and their arguments at hand.

Usage: python -m bench.calls mapper|reducer PROGRAM, with the input or the sorted pairs on standard input.
"""

import gc
import itertools
import operator
import sys
import time
from collections.abc import Iterator

from bench.streaming import load

BATCH = 1000


def main(role: str, path: str) -> None:
    gc.disable()
    function = load(path, lambda key, value: None)[role]
    pairs = (line[:-1].partition("\t")[::2] for line in sys.stdin)
    groups = ((key, [value for _, value in group]) for key, group in itertools.groupby(pairs, operator.itemgetter(0)))
    calls: Iterator[tuple[object, ...]] = pairs if role == "mapper" else groups
    seconds = 0.0
    while batch := list(itertools.islice(calls, BATCH)):
        began = time.perf_counter()
        for key, value in batch:
            function(key, value)
        seconds += time.perf_counter() - began
    print(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])

import json
from collections import Counter


def reducer(word, stripes):
    total = Counter()
    for stripe in stripes:
        total.update(json.loads(stripe))  # adds counts
    cells = []
    for follower in sorted(total):
        cells.append(f"{follower}:{total[follower]}")
    Wmr.emit(word, " ".join(cells))

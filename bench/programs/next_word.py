# The word that most often follows each word.
import re
from collections import Counter


def mapper(key, value):
    words = re.findall(r"[a-z']+", key.lower())
    for i in range(1, len(words)):
        Wmr.emit(words[i - 1], words[i])


def reducer(key, values):
    counts = Counter(values)
    best = max(sorted(counts), key=counts.get)
    Wmr.emit(key, f"{best} {counts[best]}")

import json
import re
from collections import Counter, defaultdict


def mapper(key, value):
    line = f"{key} {value}".lower()
    words = re.findall(r"\w+", line)
    # A word's stripe counts the words that follow it.
    stripes = defaultdict(Counter)
    for i in range(len(words) - 1):
        stripes[words[i]][words[i + 1]] += 1
    for word, stripe in stripes.items():
        # A value is a string, so write the table as one.
        Wmr.emit(word, json.dumps(stripe))

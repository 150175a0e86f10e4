import re
from collections import Counter

# A global variable lasts for one map task.
tally = Counter()


def mapper(key, value):
    line = f"{key} {value}".lower()
    for word in re.findall(r"\w+", line):
        tally[word] += 1


def end_task():
    # Called once, after the task's last line.
    for word, count in tally.items():
        Wmr.emit(word, count)
    Wmr.count("words read", tally.total())
    Wmr.count("pairs emitted", len(tally))

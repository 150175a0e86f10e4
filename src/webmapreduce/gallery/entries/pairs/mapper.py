import re


def mapper(key, value):
    line = f"{key} {value}".lower()
    words = re.findall(r"\w+", line)
    for i in range(len(words) - 1):
        # Two words make one key.
        Wmr.emit(f"{words[i]} {words[i + 1]}", 1)

import re


def mapper(key, value):
    # The key is the line, up to its first tab if any.
    line = f"{key} {value}".lower()
    # \w+ matches a run of letters and digits.
    for word in re.findall(r"\w+", line):
        Wmr.emit(word, 1)

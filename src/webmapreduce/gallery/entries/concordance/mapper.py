import re

# How many words to show on each side.
WIDTH = int(Wmr.param("width", 3))


def mapper(key, value):
    file = Wmr.source().split("/")[-1]
    line = f"{key} {value}".lower()
    words = re.findall(r"\w+", line)
    for i, word in enumerate(words):
        before = words[max(i - WIDTH, 0) : i]
        after = words[i + 1 : i + 1 + WIDTH]
        phrase = " ".join([*before, f"[{word}]", *after])
        Wmr.emit(word, f"{file}: {phrase}")

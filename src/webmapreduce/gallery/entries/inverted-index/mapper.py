import re


def mapper(key, value):
    # The name of this line's file, without its folders.
    file = Wmr.source().split("/")[-1]
    line = f"{key} {value}".lower()
    for word in re.findall(r"\w+", line):
        Wmr.emit(word, file)

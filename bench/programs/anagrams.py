# Words that are made of the same letters.
import string


def mapper(key, value):
    for word in key.lower().split():
        word = word.strip(string.punctuation)
        if len(word) > 2 and word.isalpha():
            Wmr.emit("".join(sorted(word)), word)


def reducer(key, values):
    words = set(values)
    if len(words) > 1:
        Wmr.emit(key, " ".join(sorted(words)))

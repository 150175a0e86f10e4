def mapper(key, value):
    for word in key.split():
        Wmr.emit(word, 1)


def reducer(key, values):
    total = 0
    for value in values:
        total += int(value)
    Wmr.emit(key, total)

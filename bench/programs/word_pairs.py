def mapper(key, value):
    words = key.split()
    for i in range(len(words) - 1):
        Wmr.emit(words[i] + " " + words[i + 1], 1)


def reducer(key, values):
    Wmr.emit(key, sum(int(value) for value in values))

def mapper(key, value):
    Wmr.emit(key, value)


def reducer(key, values):
    for value in values:
        Wmr.emit(key, value)

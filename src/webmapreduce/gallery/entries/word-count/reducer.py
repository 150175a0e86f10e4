def reducer(key, values):
    # The values are strings, even if they were emitted
    # as numbers.
    Wmr.emit(key, sum(int(value) for value in values))

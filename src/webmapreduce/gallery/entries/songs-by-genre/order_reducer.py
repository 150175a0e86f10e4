def reducer(count, names):
    for name in names:
        Wmr.emit(name, count)

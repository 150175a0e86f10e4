def reducer(key, counts):
    Wmr.emit(key, sum(int(count) for count in counts))

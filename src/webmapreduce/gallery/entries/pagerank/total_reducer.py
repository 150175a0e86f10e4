def reducer(key, points):
    Wmr.emit(key, sum(map(int, points)))

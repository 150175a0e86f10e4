def reducer(pair, counts):
    Wmr.emit(pair, sum(int(count) for count in counts))

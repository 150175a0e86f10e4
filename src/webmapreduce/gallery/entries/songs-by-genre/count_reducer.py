def reducer(name, counts):
    Wmr.emit(name, sum(int(count) for count in counts))

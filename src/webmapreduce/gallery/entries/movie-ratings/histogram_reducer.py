def reducer(stars, counts):
    Wmr.emit(stars, sum(int(count) for count in counts))

def reducer(word, counts):
    # There is one count from each map task that met
    # this word.
    Wmr.emit(word, sum(int(count) for count in counts))

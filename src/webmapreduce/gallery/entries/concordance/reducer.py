def reducer(word, uses):
    # The shuffle has done the work: the uses of a word
    # are together, and in order.
    for use in uses:
        Wmr.emit(word, use)

def reducer(count, words):
    for word in words:
        Wmr.emit(word, count)

def reducer(word, files):
    # A set keeps each file once.
    Wmr.emit(word, " ".join(sorted(set(files))))

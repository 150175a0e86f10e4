def mapper(word, count):
    # Only keys are sorted, so make the count the key.
    Wmr.emit(count, word)

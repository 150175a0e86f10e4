def mapper(name, count):
    # Only keys are sorted, so make the count the key.
    Wmr.emit(count, name)

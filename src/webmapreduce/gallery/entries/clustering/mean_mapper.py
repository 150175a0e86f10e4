def mapper(person, coefficient):
    # With one key, all the values meet in one call.
    Wmr.emit("mean clustering", coefficient)

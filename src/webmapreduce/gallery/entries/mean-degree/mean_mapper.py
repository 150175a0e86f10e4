def mapper(person, degree):
    # With one key, all the values meet in one call.
    Wmr.emit("mean degree", degree)

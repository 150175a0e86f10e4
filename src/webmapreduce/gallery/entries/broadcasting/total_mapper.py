def mapper(word, count):
    # With one key, all the counts meet in one call.
    Wmr.emit("total", count)

def mapper(movie, value):
    user, rating, date = value.split("\t")
    year = date[:4]
    # The key's fields say what belongs together. The
    # value's first field says in what order it arrives.
    Wmr.emit(f"{user},{year}", f"{date},{movie},{rating}")

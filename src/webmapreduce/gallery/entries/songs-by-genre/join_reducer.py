def reducer(artist, values):
    values = list(values)
    if "genre" in values:
        for value in values:
            if value != "genre":
                Wmr.emit(artist, value)

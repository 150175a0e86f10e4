def reducer(key, values):
    # The values are sorted as text. For dates written
    # like 2017-03-09, that is the order of time.
    history = []
    for value in values:
        _date, movie, rating = value.split(",")
        history.append(f"{movie}:{rating}")
    Wmr.emit(key, " ".join(history))

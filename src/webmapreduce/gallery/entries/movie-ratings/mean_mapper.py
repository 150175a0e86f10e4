def mapper(movie, value):
    _user, rating, _date = value.split("\t")
    Wmr.emit(movie, rating)

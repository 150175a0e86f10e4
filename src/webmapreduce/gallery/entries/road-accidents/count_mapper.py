def mapper(accident, day):
    Wmr.emit(day, 1)

def mapper(movie, mean):
    # Round down to a half star: 3.7 goes in bin 3.5.
    Wmr.emit(int(float(mean) * 2) / 2, 1)

def reducer(key, degrees):
    total = sum(int(degree) for degree in degrees)
    Wmr.emit(key, f"{total / len(degrees):.5f}")

# Called once for each key that the mapper emitted,
# with all the values for that key, as strings.
def reducer(key, values):
    total = 0
    for value in values:
        total += int(value)
    Wmr.emit(key, total)

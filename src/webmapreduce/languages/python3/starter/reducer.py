# Called once for each distinct key, with
# all of that key's values, as strings.
def reducer(key, values):
    total = 0
    for value in values:
        total += int(value)
    Wmr.emit(key, total)

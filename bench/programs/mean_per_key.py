def mapper(key, value):
    fields = key.split(",")
    Wmr.emit(fields[0], fields[2])


def reducer(key, values):
    total = 0.0
    count = 0
    for value in values:
        total += float(value)
        count += 1
    Wmr.emit(key, round(total / count, 4))

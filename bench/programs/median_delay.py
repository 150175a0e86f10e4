# The median and the worst departure delay of each plane, and of all flights together.
def mapper(key, value):
    fields = key.split(",")
    delay = fields[5]
    if delay != "NA" and delay != "":
        Wmr.emit(fields[11], delay)
        Wmr.emit("all", delay)


def reducer(key, values):
    delays = sorted(int(value) for value in values)
    Wmr.emit(key, f"median {delays[len(delays) // 2]}, worst {delays[-1]}")

# For each arrival delay in minutes: how many flights had it, and their mean distance.
def mapper(key, value):
    fields = key.split(",")
    delay = fields[8]
    if delay != "NA" and delay != "":
        Wmr.emit(delay, fields[15])


def reducer(key, values):
    distances = [int(value) for value in values]
    Wmr.emit(key, f"{len(distances)} flights, {sum(distances) / len(distances):.1f} miles")

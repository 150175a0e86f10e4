DAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]


def reducer(day, ones):
    # Sorting by number kept the days in order. Now they
    # can have their names.
    Wmr.emit(DAYS[int(day) - 1], len(ones))

def reducer(person, friends):
    # A set, in case a friendship is listed twice.
    Wmr.emit(person, len(set(friends)))

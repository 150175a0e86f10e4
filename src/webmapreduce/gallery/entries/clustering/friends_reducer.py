def reducer(person, friends):
    Wmr.emit(person, "\t".join(sorted(set(friends))))

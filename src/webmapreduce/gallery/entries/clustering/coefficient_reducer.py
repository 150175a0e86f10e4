def reducer(person, lists):
    mine = set(next(lists)[1:].split("\t"))
    # A friendship between two of my friends is found
    # twice: once in the list of each.
    found = 0
    for theirs in lists:
        found += len(mine & set(theirs[1:].split("\t")))
    possible = len(mine) * (len(mine) - 1)
    Wmr.emit(person, found / possible if possible else 0)

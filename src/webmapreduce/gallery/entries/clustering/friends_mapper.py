def mapper(person, friend):
    # A friendship is listed once, but it goes both ways.
    if friend and friend != person:
        Wmr.emit(person, friend)
        Wmr.emit(friend, person)

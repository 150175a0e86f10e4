def mapper(person, friends):
    # Each person gets their own list, and a copy of
    # each friend's. The tag A makes their own come first.
    Wmr.emit(person, "A" + friends)
    for friend in friends.split("\t"):
        Wmr.emit(friend, "B" + friends)

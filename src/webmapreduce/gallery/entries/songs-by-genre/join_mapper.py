GENRE = Wmr.param("genre", "jazz")


def mapper(tag, value):
    # Each line starts with a tag that says what it is.
    if tag == "term":
        artist, term = value.split("\t")
        if term == GENRE:
            Wmr.emit(artist, "genre")
    elif tag == "song":
        _song, artist, _year, key, _ = value.split("\t")
        if key:  # it may be blank
            Wmr.emit(artist, key)

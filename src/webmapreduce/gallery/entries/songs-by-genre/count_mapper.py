# The data gives a key as semitones above C.
NAMES = "C C# D Eb E F F# G Ab A Bb B"


def mapper(artist, key):
    Wmr.emit(NAMES.split()[int(key)], 1)

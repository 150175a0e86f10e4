# Called once for each line of the input.
# With no tab in it, the whole line is the key.
def mapper(key, value):
    for word in key.split():
        Wmr.emit(word, 1)

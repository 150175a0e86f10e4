# Called once for each line of the input.
# A line with no tab arrives as the key.
def mapper(key, value):
    for word in key.split():
        Wmr.emit(word, 1)

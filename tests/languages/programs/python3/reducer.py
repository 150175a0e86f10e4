groups = 0
hooked = False


def reducer(key, values):
    global groups, hooked
    groups += 1
    if key.startswith("sum"):
        Wmr.emit(key, sum(map(int, values)))
    elif key.startswith("one"):
        Wmr.emit(key, next(values))
    elif key.startswith("none"):
        Wmr.emit(key, "called")
    elif key == "size":
        Wmr.emit(key, sum(1 for _ in values))
    elif key == "raise":
        raise ValueError("boom")  # RAISES
    elif key == "stray":
        Wmr.emit("other", "v")
    elif key == "records":
        hooked = True
        Wmr.count("records seen", int(next(values)))
    else:
        for value in values:
            Wmr.emit(key, value)


def end_task():
    if hooked:
        Wmr.emit("groups", groups)

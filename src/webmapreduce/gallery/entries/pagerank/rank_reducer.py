START = 1_000_000_000
DAMPING = float(Wmr.param("damping", 0.85))
TOLERANCE = float(Wmr.param("tolerance", 0.0001))


def reducer(page, values):
    # "#" sorts before the digits, so the page's own
    # record comes first. The rest are its shares.
    old, tab, links = values[0][1:].partition("\t")
    received = sum(map(int, values[1:]))
    new = int((1 - DAMPING) * START + DAMPING * received)
    if abs(new - int(old)) > TOLERANCE * new:
        Wmr.count("pages still changing")
    # This is the form that the mapper reads.
    Wmr.emit(page, f"{new}{tab}{links}")

# Whole numbers add up exactly, in any order. So a page
# starts with a billion points, and not with 1.0.
START = 1_000_000_000


def reducer(page, targets):
    links = sorted(set(targets) - {""})
    Wmr.emit(page, "\t".join([str(START), *links]))

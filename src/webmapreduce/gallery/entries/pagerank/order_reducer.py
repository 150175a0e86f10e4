def reducer(rank, pages):
    for page in pages:
        Wmr.emit(page, rank)

def reducer(movie, ratings):
    total = sum(float(rating) for rating in ratings)
    Wmr.emit(movie, total / len(ratings))

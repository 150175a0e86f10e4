def reducer(key, coefficients):
    total = sum(float(each) for each in coefficients)
    Wmr.emit(key, f"{total / len(coefficients):.6f}")

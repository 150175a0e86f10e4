def reducer(accident, values):
    day = "-1"  # missing
    involved = False
    for value in values:
        tag, field = value.split(":")
        if tag == "day":
            day = field
        else:
            involved = True
    # An accident with two taxis is still one accident.
    if involved and day != "-1":
        Wmr.emit(accident, day)

def reducer(accident, values):
    details = None
    for value in values:
        tag, fields = value.split(":")
        # A sorts before C, so the accident comes before
        # its casualties.
        if tag == "A":
            details = fields
        elif details:
            Wmr.emit(accident, f"{details},{fields}")
        else:
            Wmr.count("casualties with no accident")

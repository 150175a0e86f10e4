def mapper(line, _):
    fields = line.split(",")
    accident = fields[0]  # both files start with this
    # One case for each file. A tag tells the reducer
    # which kind of record it has.
    if Wmr.source().endswith("accidents.csv"):
        date, limit = fields[1], fields[5]
        Wmr.emit(accident, f"A:{date},{limit}")
    elif Wmr.source().endswith("casualties.csv"):
        severity, age = fields[2], fields[3]
        Wmr.emit(accident, f"C:{severity},{age}")

# 1 bicycle, 5 motorcycle, 8 taxi, 9 car, 11 bus, 19 van
WANTED = Wmr.param("vehicle_type", "8")


def mapper(line, _):
    fields = line.split(",")
    file = Wmr.source().split("/")[-1]
    if file == "accidents.csv":
        Wmr.emit(fields[0], f"day:{fields[2]}")
    elif file == "vehicles.csv" and fields[2] == WANTED:
        Wmr.emit(fields[0], "vehicle:")

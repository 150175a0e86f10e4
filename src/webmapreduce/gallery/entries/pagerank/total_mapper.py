def mapper(page, value):
    Wmr.emit("total", value.partition("\t")[0])

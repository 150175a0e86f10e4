from pathlib import Path

# Each task reads the side file once, as it starts. It
# has one line: "total", a tab, and the number.
line = Path(Wmr.file("total")).read_text()
total = line.partition("\t")[2]


def mapper(word, count):
    percent = 100 * int(count) / int(total)
    Wmr.emit(word, f"{percent:.3f}")

from pathlib import Path

line = Path(Wmr.file("total")).read_text()
total = line.partition("\t")[2]


def mapper(page, value):
    # Drop the links, and make the ranks add up to 1.
    points = value.partition("\t")[0]
    rank = int(points) / int(total)
    Wmr.emit(f"{rank:.4g}", page)

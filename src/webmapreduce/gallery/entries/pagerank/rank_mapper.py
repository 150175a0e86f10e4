from collections import defaultdict

# Combining in the mapper: the shuffle gets one pair for
# each page, and not one for each link.
received = defaultdict(int)


def mapper(page, value):
    # The next round needs the links, so pass them on.
    Wmr.emit(page, "#" + value)
    points, *links = value.split("\t")
    if links:
        share = int(points) // len(links)
        for link in links:
            received[link] += share


def end_task():
    for page, points in received.items():
        Wmr.emit(page, points)

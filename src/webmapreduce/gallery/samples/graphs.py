"""Generate the samples that are lists of edges."""

import itertools

from webmapreduce.gallery.samples.chance import WHOLE, Draw, Pieces, popular

MEAN_LINKS = 8.5  # of a page, as `links` draws them


def friends(draw: Draw, size: int) -> Pieces:
    """People come in circles, which close triangles. Friends from earlier circles tie these together, and make hubs."""
    first = 0
    while True:
        end, closeness = first + 4 + int(draw() * 16), 0.2 + draw() * 0.5
        for person in range(first, end):
            near = [other for other in range(first, person) if draw() < closeness]
            far = sorted({popular(draw, first) for _ in range(int(draw() * 3))}) if first else []
            yield {WHOLE: "".join([f"{person}\t{other}\n" for other in far + near])}
        first = end


def links(draw: Draw, size: int) -> Pieces:
    """Half of the links go to a page nearby, and half to a popular one."""
    pages = _pages_in(size)
    for page in itertools.count():
        count = 0 if draw() < 0.15 else 1 + int(draw() * 19)
        targets = {
            popular(draw, pages) if draw() < 0.5 else (page + int(draw() * 41) - 20) % pages for _ in range(count)
        }
        yield {WHOLE: "".join([f"{page}\t{target}\n" for target in sorted(targets - {page})])}


def _pages_in(size: int) -> int:
    digits = len(str(size // 100))
    return max(20, int(size / (MEAN_LINKS * (2 * digits + 1))))

"""Compare an output with the expected one. Both are streamed, and the shuffle sorts them, so any size will do."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from webmapreduce.engines.local.arrange import Arrangement, arrange
from webmapreduce.storage.disk import Disk
from webmapreduce.storage.paging import parts_in, whole_lines
from webmapreduce.web.assignments.matching import Line, Rules
from webmapreduce.web.assignments.pairing import Entry, Tick, unmatched

SHOWN_LINES, SHOWN_BYTES = 20, 1000


@dataclass
class Difference:
    """Each kind has a count, and its first few lines."""

    missing_count: int = 0
    extra_count: int = 0
    differing_count: int = 0
    missing: list[str] = field(default_factory=list)
    extra: list[str] = field(default_factory=list)
    differing: list[tuple[str, str]] = field(default_factory=list)  # the same key: as expected, and as it is
    misplaced: tuple[int, str, str] | None = None  # only the order is wrong, from this line on


def compare(
    expected: Path, got: Path, rules: Rules, scratch: Path, disk: Disk, tick: Tick = lambda: None
) -> Difference | None:
    """Each is a folder of parts."""

    def lines(folder: Path) -> Iterator[bytes]:
        for block in whole_lines(parts_in(folder)):
            tick()
            yield from block.splitlines()

    def same(one: bytes | None, other: bytes | None) -> bool:
        if one == other or one is None or other is None:
            return one == other
        return Line.of(one, rules).matches(Line.of(other, rules), rules)

    def in_order(folder: Path, is_expected: bool) -> Iterator[Entry]:
        own = scratch / f"sorted-{is_expected}"
        own.mkdir()
        with (own / "placed").open("wb") as file:
            for text in lines(folder):
                disk.claim(file.write(b"%b\t%b\n" % (Line.of(text, rules).place(), text)))
        arrange([own / "placed"], Arrangement(by="key"), own / "part-0", own, disk)
        for place, _, text in (line.partition(b"\t") for line in lines(own)):
            key, value, numbers = place.split(b" ")
            yield Entry(key, value, numbers, is_expected, text, rules)

    rules = rules.expecting(lines(expected))
    pairs = enumerate(itertools.zip_longest(lines(expected), lines(got)), 1)
    if not (first := next(((number, *pair) for number, pair in pairs if not same(*pair)), None)):
        return None
    difference = _summary(unmatched(in_order(expected, True), in_order(got, False), tick))
    if difference != Difference():
        return difference
    return None if rules.ignore_order else Difference(misplaced=(first[0], _shown(first[1]), _shown(first[2])))


def _summary(left: Iterable[Entry]) -> Difference:
    """A missing line and an extra one with the same key make one that differs."""
    found = Difference()
    for _, group in itertools.groupby(left, lambda entry: entry.key):
        counts, firsts = [0, 0], (list[str](), list[str]())
        for entry in group:
            counts[entry.is_expected] += 1
            if counts[entry.is_expected] <= 2 * SHOWN_LINES:
                firsts[entry.is_expected].append(_shown(entry.text))
        (extra, missing), both = firsts, min(counts)
        found.differing_count += both
        found.missing_count += counts[True] - both
        found.extra_count += counts[False] - both
        found.differing = [*found.differing, *zip(missing, extra, strict=False)][:SHOWN_LINES]
        found.missing = (found.missing + missing[both:])[:SHOWN_LINES]
        found.extra = (found.extra + extra[both:])[:SHOWN_LINES]
    return found


def _shown(text: bytes) -> str:
    return text[:SHOWN_BYTES].decode(errors="ignore") + "…" * (len(text) > SHOWN_BYTES)

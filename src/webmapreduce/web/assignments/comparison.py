"""Compare an output with the expected one. Both are streamed, and the shuffle sorts them, so any size will do."""

import hashlib
import itertools
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from webmapreduce.engines.local.arrange import Arrangement, arrange
from webmapreduce.storage.disk import Disk
from webmapreduce.storage.paging import parts_in, whole_lines
from webmapreduce.tasks.order import EXACT

SHOWN_LINES, SHOWN_BYTES = 20, 1000
MOST_SEARCHED = 300  # lines that differ only in their numbers, among which every pairing is tried
SORTED_NUMBERS = 8  # of a line

_FRACTION = rb"(?:\d++\.\d*+|\.\d++)(?:e[+-]?\d{1,4})?|\d++e[+-]?\d{1,4}"
_ALONE = rb"(?<![\w.\x80-\xff])([+-]?(?:%b))(?![\w\x80-\xff]|\.\d)"
IN_VALUE = re.compile(_ALONE % (_FRACTION + rb"|\d++|nan|inf(?:inity)?"), re.IGNORECASE)
IN_KEY = re.compile(_ALONE % _FRACTION, re.IGNORECASE)  # a whole number in a key is a name, such as a page's


@dataclass(frozen=True)
class Rules:
    ignore_order: bool = False
    tolerance: Decimal | None = None  # with none, numbers are compared as text
    relative: bool = False  # the tolerance is a share of the expected number

    @property
    def margin(self) -> str:
        amount = (self.tolerance or Decimal(0)) * (100 if self.relative else 1)
        return f"{amount.normalize():f}" + "%" * self.relative

    def close(self, expected: Decimal, got: Decimal) -> bool:
        if not (expected.is_finite() and got.is_finite()):
            return expected == got or (expected.is_nan() and got.is_nan())
        allowed = EXACT.multiply(self.tolerance or 0, expected.copy_abs() if self.relative else 1)
        return EXACT.subtract(expected, got).copy_abs() <= allowed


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


class Line(NamedTuple):
    text: bytes
    key: bytes  # with a line break in place of each number
    value: bytes
    numbers: list[Decimal]

    @classmethod
    def of(cls, text: bytes, rules: Rules) -> "Line":
        key, _, value = text.partition(b"\t")
        if rules.tolerance is None:
            return cls(text, key, value, [])
        keys, values = IN_KEY.split(key), IN_VALUE.split(value)
        numbers = [Decimal(each.decode()) for each in (*keys[1::2], *values[1::2])]
        return cls(text, b"\n".join(keys[::2]), b"\n".join(values[::2]), numbers)

    def matches(self, got: "Line", rules: Rules) -> bool:
        return (self.key, self.value) == (got.key, got.value) and all(map(rules.close, self.numbers, got.numbers))

    def place(self) -> bytes:
        """Sorts as bytes: by the key's words, then the value's, then the numbers."""
        numbers = b"".join(map(_sortable, self.numbers[:SORTED_NUMBERS]))
        return f"k{self.key[:24].hex()}-{_digest(self.key)} {_digest(self.value)} {numbers.hex()}".encode()


class Entry(NamedTuple):
    """A line of a sorted copy."""

    key: bytes
    value: bytes
    numbers: bytes
    is_expected: bool
    text: bytes


def compare(
    expected: Path, got: Path, rules: Rules, scratch: Path, disk: Disk, tick: Callable[[], None] = lambda: None
) -> Difference | None:
    """Each is a folder of parts. `tick` is called now and then, and may raise."""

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
            yield Entry(key, value, numbers, is_expected, text)

    pairs = enumerate(itertools.zip_longest(lines(expected), lines(got)), 1)
    if not (first := next(((number, *pair) for number, pair in pairs if not same(*pair)), None)):
        return None
    difference = _summary(_unmatched(in_order(expected, True), in_order(got, False), same))
    if difference != Difference():
        return difference
    return None if rules.ignore_order else Difference(misplaced=(first[0], _shown(first[1]), _shown(first[2])))


Same = Callable[[bytes, bytes], bool]


def _unmatched(expected: Iterator[Entry], got: Iterator[Entry], same: Same) -> Iterator[Entry]:
    """Only lines with the same words can match, so the two sides are taken a group of those at a time."""
    sides = [itertools.groupby(side, lambda entry: entry[:2]) for side in (expected, got)]
    heads = [next(side, None) for side in sides]
    while any(heads):
        words = min(head[0] for head in heads if head)
        groups = [head[1] if head and head[0] == words else iter(()) for head in heads]
        starts = [list(itertools.islice(group, MOST_SEARCHED + 1)) for group in groups]
        left: Iterator[Entry] = itertools.chain(*starts)
        if max(map(len, starts)) > MOST_SEARCHED:
            left = _side_by_side(itertools.chain(starts[0], groups[0]), itertools.chain(starts[1], groups[1]), same)
        yield from _searched(list(itertools.islice(left, 2 * MOST_SEARCHED)), same)
        yield from left
        heads = [next(side, None) if x and x[0] == words else x for side, x in zip(sides, heads, strict=True)]


def _side_by_side(expected: Iterator[Entry], got: Iterator[Entry], same: Same) -> Iterator[Entry]:
    """What is left when both are walked in order of their numbers. For one number a line, no pairing leaves less."""
    one, other = next(expected, None), next(got, None)
    while one and other:
        if same(one.text, other.text):
            one, other = next(expected, None), next(got, None)
        elif one.numbers < other.numbers:
            yield one
            one = next(expected, None)
        else:
            yield other
            other = next(got, None)
    yield from itertools.chain(filter(None, (one, other)), expected, got)


def _searched(entries: list[Entry], same: Same) -> list[Entry]:
    """What the best pairing leaves. Within a tolerance, the first line that fits may be one that another needs."""
    expected, got = ([each for each in entries if each.is_expected is side] for side in (True, False))
    if not (left := list(_side_by_side(iter(expected), iter(got), same))) or len(entries[0].numbers) <= 16:
        return left
    fits = [[place for place, other in enumerate(got) if same(one.text, other.text)] for one in expected]
    partner: dict[int, int] = {}

    def pair(number: int, tried: set[int]) -> bool:
        for place in sorted(fits[number], key=partner.__contains__):
            if place not in tried:
                tried.add(place)
                if place not in partner or pair(partner[place], tried):
                    partner[place] = number
                    return True
        return False

    missing = [one for number, one in enumerate(expected) if not pair(number, set())]
    return missing + [other for place, other in enumerate(got) if place not in partner]


def _summary(unmatched: Iterable[Entry]) -> Difference:
    """A missing line and an extra one with the same key make one that differs."""
    found = Difference()
    for _, group in itertools.groupby(unmatched, lambda entry: entry.key):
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


def _digest(words: bytes) -> str:
    return hashlib.blake2b(words, digest_size=16).hexdigest()


def _sortable(number: Decimal) -> bytes:
    """Eight bytes that sort as the number does, with nan last."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", float("nan") if number.is_nan() else float(number) + 0.0))
    return struct.pack(">Q", bits ^ (2**64 - 1 if bits >> 63 else 2**63))

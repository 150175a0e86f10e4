"""Pair the lines of two sorted outputs, to find those that have no match."""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from webmapreduce.web.assignments.matching import Line, Rules

MOST_SEARCHED = 300  # lines that differ only in their numbers, among which every pairing is tried

Tick = Callable[[], None]  # called now and then, and may raise


@dataclass(frozen=True)
class Entry:
    """A line of a sorted copy, after the three parts of its place."""

    key: bytes
    value: bytes
    numbers: bytes
    is_expected: bool
    text: bytes
    rules: Rules

    @functools.cached_property
    def line(self) -> Line:
        return Line.of(self.text, self.rules)

    def matches(self, got: "Entry") -> bool:
        return self.text == got.text or self.line.matches(got.line, self.rules)


def unmatched(expected: Iterator[Entry], got: Iterator[Entry], tick: Tick) -> Iterator[Entry]:
    """Only lines with the same words can match, so the two sides are taken a group of those at a time."""
    sides = [itertools.groupby(side, lambda entry: (entry.key, entry.value)) for side in (expected, got)]
    heads = [next(side, None) for side in sides]
    while any(heads):
        words = min(head[0] for head in heads if head)
        groups = [head[1] if head and head[0] == words else iter(()) for head in heads]
        starts = [list(itertools.islice(group, MOST_SEARCHED + 1)) for group in groups]
        left: Iterator[Entry] = itertools.chain(*starts)
        if max(map(len, starts)) > MOST_SEARCHED:
            left = _side_by_side(itertools.chain(starts[0], groups[0]), itertools.chain(starts[1], groups[1]))
        yield from _searched(list(itertools.islice(left, 2 * MOST_SEARCHED)), tick)
        yield from left
        heads = [next(side, None) if x and x[0] == words else x for side, x in zip(sides, heads, strict=True)]


def _side_by_side(expected: Iterator[Entry], got: Iterator[Entry]) -> Iterator[Entry]:
    """What is left when both are walked in order of their numbers. For one number a line, no pairing leaves less."""
    one, other = next(expected, None), next(got, None)
    while one and other:
        if one.matches(other):
            one, other = next(expected, None), next(got, None)
        elif one.numbers < other.numbers:
            yield one
            one = next(expected, None)
        else:
            yield other
            other = next(got, None)
    yield from itertools.chain(filter(None, (one, other)), expected, got)


def _searched(entries: list[Entry], tick: Tick) -> list[Entry]:
    """What the best pairing leaves. Within a tolerance, the first line that fits may be one that another needs."""
    expected, got = ([each for each in entries if each.is_expected is side] for side in (True, False))
    if not (left := list(_side_by_side(iter(expected), iter(got)))) or len(entries[0].numbers) <= 16:
        return left
    fits = []
    for one in expected:
        tick()
        fits.append([place for place, other in enumerate(got) if one.matches(other)])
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

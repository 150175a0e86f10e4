"""What the generators share.

They use `random.random` and plain arithmetic alone. Python keeps that sequence the same in every version, but not those
of `choice`, `randrange` or `gauss`; and powers and logarithms may differ from one C library to another.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Draw = Callable[[], float]  # the next number from 0 up to 1
Pieces = Iterator[dict[str, str]]  # each piece is whole lines for some files, by name; a sample may end after any piece
WHOLE = ""  # in place of a name, for a sample that is one file

Item = TypeVar("Item")


def pick(draw: Draw, items: Sequence[Item]) -> Item:
    return items[int(draw() * len(items))]


def popular(draw: Draw, count: int) -> int:
    """A number below `count`. The lower it is, the more often it comes."""
    chance = draw()
    return int(chance * chance * chance * count)

"""The values of a group that comes in pieces, and may be larger than the task's memory."""

import itertools
import posix

from .values import Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

SPOOL = 5
# Past either of these, a group waits on disk.
MOST_VALUES, MOST_BYTES = 1_000_000, 16 << 20
LIST_OPERATORS = "getitem setitem delitem reversed repr eq lt le gt ge add iadd mul rmul"


class LargeGroup:
    def __init__(self) -> None:
        self.key = ""
        self.count = self.size = 0
        self.pieces: list[bytes | tuple[int, int]] = []  # each in memory, or its size and offset on disk

    def add(self, piece: bytes) -> None:
        fields = piece.split(b"\n")
        self.key = fields[0].decode()
        self.count += sum(map(int, fields[2::3]))
        self.size += len(piece)
        if self.size <= MOST_BYTES:
            self.pieces.append(piece)
            return
        with open(SPOOL, "ab", closefd=False) as spool:
            self.pieces.append((len(piece), spool.tell()))
            spool.write(piece)

    def values(self) -> "Values | SpooledValues":
        if self.count > MOST_VALUES or self.size > MOST_BYTES:
            return SpooledValues(self)
        values = Values(itertools.chain.from_iterable(self.read()))
        values._pass = None
        return values

    def read(self) -> "Iterator[Iterator[str]]":
        for piece in self.pieces:
            data = piece if isinstance(piece, bytes) else posix.pread(SPOOL, *piece)
            fields = data.decode().split("\n")
            values, counts = fields[1::3], fields[2::3]
            if counts.count("1") == len(counts):
                yield iter(values)
            else:
                yield from map(itertools.repeat, values, map(int, counts))


class SpooledValues:
    """Like Values. Loops, next() and len() need no memory; any other use makes the whole list."""

    def __init__(self, group: LargeGroup) -> None:
        self._group = group
        self._list: list[str] | None = None
        self._pass: Iterator[str] | None = None
        self._finished = False
        self._stretch: Iterator[str] = iter(())  # where the pass has got to, for the progress report

    def _stretches(self) -> "Iterator[Iterator[str]]":
        for self._stretch in self._group.read() if self._list is None else [iter(self._list)]:  # noqa: B020
            yield self._stretch
        self._finished = True

    def __iter__(self) -> "Iterator[str]":
        if self._pass is None or self._finished:
            self._pass, self._finished = itertools.chain.from_iterable(self._stretches()), False
        return self._pass

    def __next__(self) -> str:
        return next(self._pass or iter(self))

    def __len__(self) -> int:
        return self._group.count if self._list is None else len(self._list)

    def __contains__(self, value: object) -> bool:
        return any(value in each for each in (self._group.read() if self._list is None else [self._list]))

    def __radd__(self, other: list[str]) -> list[str]:
        return other + self._as_list()

    def __getattr__(self, name: str) -> object:
        getattr(list, name)  # a mistyped name should not cost the whole list
        return getattr(self._as_list(), name)

    def _as_list(self) -> list[str]:
        if self._list is None:
            self._list = list(itertools.chain.from_iterable(self._group.read()))
        return self._list


def _through_list(name: str) -> "Callable[..., object]":
    return lambda self, *arguments: getattr(self._as_list(), name)(*arguments)


for _name in LIST_OPERATORS.split():
    setattr(SpooledValues, f"__{_name}__", _through_list(f"__{_name}__"))

"""Cut a stream of sorted shuffle records into blocks for a reducer, so that none needs much memory."""

import functools
import operator
from collections.abc import Iterable, Iterator

from webmapreduce.model.job import SortOrder
from webmapreduce.model.report import Volume
from webmapreduce.model.units import quoted
from webmapreduce.tasks.order import to_fields
from webmapreduce.tasks.protocol import Block, Kind

MOST_VALUES = 1_000_000  # in a block of whole groups, counting repeats


def reducer_blocks(chunks: Iterable[bytes], order: SortOrder, *, counted: bool) -> Iterator[Block]:
    """`chunks` hold whole lines. If `counted`, each line ends in a tab and how often it occurs."""

    def blocks(kind: Kind, records: bytes) -> Iterator[Block]:
        block = _block(kind, records, order, counted)
        if kind is not Kind.GROUPS or block.volume.records <= MOST_VALUES:
            yield block
        elif cut := _middle_boundary(records):
            yield from blocks(kind, records[:cut])
            yield from blocks(kind, records[cut:])
        else:
            yield _block(Kind.LAST, records, order, counted)

    for kind, records in _aligned(chunks):
        yield from blocks(kind, records)


def _aligned(chunks: Iterable[bytes]) -> Iterator[tuple[Kind, bytes]]:
    """Hold back each chunk's last group, which may go on in the next."""
    held, large = b"", False
    for chunk in chunks:
        start = _group_start(chunk, len(chunk) - 1)
        if held and start == 0 and chunk.startswith(_key(held, 0)):
            yield Kind.PIECE, held
            held, large = chunk, True
            continue
        whole = held + chunk[:start]
        if large:
            end = _group_end(whole, 0)
            yield Kind.LAST, whole[:end]
            whole = whole[end:]
        if whole:
            yield Kind.GROUPS, whole
        held, large = chunk[start:], False
    if held:
        yield Kind.LAST if large else Kind.GROUPS, held


def _key(records: bytes, offset: int) -> bytes:
    """The key, with its tab, of the line that holds an offset."""
    start = records.rfind(b"\n", 0, offset) + 1
    return records[start : records.index(b"\t", start) + 1]


def _group_start(records: bytes, offset: int) -> int:
    key = _key(records, offset)
    return 0 if records.startswith(key) else records.index(b"\n" + key) + 1


def _group_end(records: bytes, offset: int) -> int:
    return records.index(b"\n", records.rfind(b"\n" + _key(records, offset)) + 1) + 1


def _middle_boundary(records: bytes) -> int:
    """An offset between two groups, or 0 if there is only one."""
    middle = len(records) // 2
    return _group_start(records, middle) or _group_end(records, middle) % len(records)


def _block(kind: Kind, records: bytes, order: SortOrder, counted: bool) -> Block:
    if counted:
        data = to_fields(records, order)
        fields = data.split(b"\n")
        counts = list(map(int, fields[2::3]))
        sizes = map(operator.add, map(len, fields[0::3]), map(len, fields[1::3]))
        volume = Volume(sum(counts), sum(map(operator.mul, sizes, counts)) + 2 * sum(counts))
    else:
        once = records.replace(b"\n", b"\t1\n")
        data = to_fields(once, order)
        added = len(once) - len(records)
        volume = Volume(added // 2, len(data) - added)
    return Block(kind, data, volume, functools.partial(_describe, data))


def _describe(data: bytes, call: int) -> str:
    keys = list(dict.fromkeys(data.split(b"\n")[:-1:3]))
    return f"the key {quoted(keys[min(call, len(keys) - 1)])}"

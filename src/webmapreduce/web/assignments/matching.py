"""Whether one line of output matches another."""

import hashlib
import re
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from webmapreduce.tasks.order import EXACT

SORTED_NUMBERS = 8  # of a line

_FRACTION = rb"(?:\d++\.\d*+|\.\d++)(?:e[+-]?\d{1,4})?|\d++e[+-]?\d{1,4}"
_ALONE = rb"(?<![\w.\x80-\xff])([+-]?(?:%b))(?![\w\x80-\xff]|\.\d)"
IN_VALUE = re.compile(_ALONE % (_FRACTION + rb"|\d++|nan|inf(?:inity)?"), re.IGNORECASE)
IN_KEY = re.compile(_ALONE % (_FRACTION + rb"|\d++"), re.IGNORECASE)


@dataclass(frozen=True)
class Rules:
    ignore_order: bool = False
    tolerance: Decimal | None = None  # with none, numbers are compared as text
    relative: bool = False  # the tolerance is a share of the expected number
    # For a key's words, which of its numbers the tolerance covers. The others are names, such as a page's.
    amounts: Mapping[bytes, set[int]] = field(default_factory=dict)

    def expecting(self, lines: Iterable[bytes]) -> "Rules":
        """A place in a key holds an amount if some expected key with the same words has a fraction there."""
        if self.tolerance is None:
            return self
        amounts: dict[bytes, set[int]] = {}
        for line in lines:
            parts = IN_KEY.split(line.partition(b"\t")[0])
            if places := {place for place in range(1, len(parts), 2) if not parts[place].lstrip(b"+-").isdigit()}:
                amounts.setdefault(b"\n".join(parts[::2]), set()).update(places)
        return replace(self, amounts=amounts)

    @property
    def margin(self) -> str:
        amount = (self.tolerance or Decimal(0)) * (100 if self.relative else 1)
        return f"{amount.normalize():f}" + "%" * self.relative

    def close(self, expected: Decimal, got: Decimal) -> bool:
        if not (expected.is_finite() and got.is_finite()):
            return expected == got or (expected.is_nan() and got.is_nan())
        allowed = EXACT.multiply(self.tolerance or 0, expected.copy_abs() if self.relative else 1)
        return EXACT.subtract(expected, got).copy_abs() <= allowed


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
        places = rules.amounts.get(b"\n".join(keys[::2]), set())
        numbers = [Decimal(each.decode()) for each in (*(keys[place] for place in sorted(places)), *values[1::2])]
        key = b"".join(b"\n" if place in places else part for place, part in enumerate(keys))
        return cls(text, key, b"\n".join(values[::2]), numbers)

    def matches(self, got: "Line", rules: Rules) -> bool:
        return (self.key, self.value) == (got.key, got.value) and all(map(rules.close, self.numbers, got.numbers))

    def place(self) -> bytes:
        """Sorts as bytes: by the key's words, then the value's, then the numbers."""
        numbers = b"".join(map(_sortable, self.numbers[:SORTED_NUMBERS]))
        return f"k{self.key[:24].hex()}-{_digest(self.key)} {_digest(self.value)} {numbers.hex()}".encode()


def _digest(words: bytes) -> str:
    return hashlib.blake2b(words, digest_size=16).hexdigest()


def _sortable(number: Decimal) -> bytes:
    """Eight bytes that sort as the number does, with nan last."""
    (bits,) = struct.unpack(">Q", struct.pack(">d", float("nan") if number.is_nan() else float(number) + 0.0))
    return struct.pack(">Q", bits ^ (2**64 - 1 if bits >> 63 else 2**63))

"""Key order, defined once: a shuffle record is a line that sorts rightly as plain bytes.

A record is `key TAB value`. Both are escaped so that the tab is its lowest byte, which puts `a` before
`a\\x01`. In any order but the alphabetic, the key also has a prefix that sorts as it should, and then a space.
"""

import decimal
import functools
import operator
import re

from webmapreduce.model.job import SortOrder
from webmapreduce.tasks.pairs import to_lines

ESCAPE = 0x0B
# LF and CR never occur in a pair. The escape byte comes first, so that it is not escaped twice.
ESCAPES = [(bytes([byte]), bytes([ESCAPE, ord("0") + byte])) for byte in (ESCAPE, *range(0x0A))]

NUMBER = re.compile(rb"([+-]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:[eE]([+-]?\d++))?")
PREFIX = re.compile(rb"^[^ ]+ ", re.MULTILINE)
TEXT, NEGATIVE, ZERO, POSITIVE = b"0", b"1", b"2", b"3"
PRINTABLE = bytes(range(ord("!"), ord("~") + 1))
REVERSE_ORDER = bytes.maketrans(PRINTABLE, PRINTABLE[::-1])
# An exponent may be longer than int() will read.
EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)


def to_records(pairs: bytes, order: SortOrder) -> bytes:
    """Turn checked `key CR value LF` pairs into shuffle records."""
    for byte, escaped in ESCAPES:
        pairs = pairs.replace(byte, escaped)
    records = to_lines(pairs)
    if order is SortOrder.ALPHABETIC:
        return records
    keys = pairs.replace(b"\r", b"\n").split(b"\n")[:-1:2]
    prefixes = {key: _prefix(key, order) + b" " for key in set(keys)}
    return b"".join(map(operator.add, map(prefixes.__getitem__, keys), records.splitlines(keepends=True)))


def to_fields(records: bytes, order: SortOrder) -> bytes:
    """Turn shuffle records back into text, with each field on a line of its own."""
    if order is not SortOrder.ALPHABETIC:
        records = PREFIX.sub(b"", records)
    fields = records.replace(b"\t", b"\n")
    for byte, escaped in reversed(ESCAPES):  # the tab comes first, and is most often the only one
        if ESCAPE not in fields:
            break
        fields = fields.replace(escaped, byte)
    return fields


def _prefix(key: bytes, order: SortOrder) -> bytes:
    prefix = _numeric_prefix(key) if order.numeric else b""
    if order.descending:  # "~" is above every reversed digit, so `ab` comes before `a`
        return (prefix + b" " + key).hex().encode().translate(REVERSE_ORDER) + b"~"
    return prefix


def _numeric_prefix(key: bytes) -> bytes:
    number = NUMBER.fullmatch(key)
    if not number:
        return TEXT
    sign, whole, fraction, power = number.groups()
    digits = (whole + fraction).lstrip(b"0")
    if not digits:
        return ZERO
    # The number is 0.DIGITS times ten to this exponent.
    exponent = len(digits) - len(fraction)
    total = EXACT.add(decimal.Decimal(power.decode()), exponent) if power else exponent
    magnitude = _sortable_integer(total) + digits.rstrip(b"0")
    if sign == b"-":  # "~" is above every reversed digit, so -0.12 comes before -0.1
        return NEGATIVE + magnitude.translate(REVERSE_ORDER) + b"~"
    return POSITIVE + magnitude


@functools.lru_cache(maxsize=64)
def _sortable_integer(number: int | decimal.Decimal) -> bytes:
    """Its digits, after their count, after the length of that count."""
    digits = str(number).lstrip("-")
    count = str(len(digits))
    code = f"{chr(ord('Q') + len(count))}{count}{digits}".encode()
    return code.translate(REVERSE_ORDER) if number < 0 else code

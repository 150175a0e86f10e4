"""The rules for emitted pairs, checked a block at a time.

A harness sends `key CR value LF`. Neither byte may occur in a pair, so their pattern alone shows
whether any pair holds a line break, and the CR shows whether a tab is in a key or in a value.
"""

import re

from webmapreduce.model.job import Role
from webmapreduce.model.units import quoted, size_text

ORDINARY_BYTES = bytes(byte for byte in range(256) if byte not in b"\t\r\n")


def broken_rule(pairs: bytes, count: int, role: Role, line_bytes: int) -> str:
    """What is wrong with some pair of the block, or nothing."""
    pattern = pairs.translate(None, ORDINARY_BYTES)
    breaks = pattern.replace(b"\t", b"")
    if len(breaks) != 2 * count or breaks != b"\r\n" * count or not pairs.endswith(b"\n"):
        return "a line break in it"
    if role is not Role.REDUCER and len(breaks) < len(pattern) and b"\t\r" in pattern:
        return "a tab in its key"
    if len(pairs) > line_bytes and max(map(len, pairs.split(b"\n"))) > line_bytes:
        return too_long(line_bytes)
    try:
        pairs.decode()
    except UnicodeDecodeError:
        return "invalid UTF-8 in it"
    return ""


def too_long(line_bytes: int) -> str:
    return f"more than the limit of {size_text(line_bytes)} on one line"


def shown(pair: bytes) -> str:
    key, _, value = pair.removesuffix(b"\n").partition(b"\r")
    return f"key {quoted(key)}, value {quoted(value)}"


def suspect(pairs: bytes, role: Role) -> str:
    """The first odd place in a block, for when a second run does not show the pair itself."""
    key = "[^\r\n\t\udc80-\udcff]" if role is not Role.REDUCER else "[^\r\n\udc80-\udcff]"
    text = pairs.decode(errors="surrogateescape")
    sound = re.match(f"(?:{key}*+\r[^\r\n\udc80-\udcff]*+\n)*+", text)
    if not sound or sound.end() == len(text):
        return ""
    line = text[sound.end() :].partition("\n")[0].encode(errors="surrogateescape")
    return f"part of it is {quoted(to_lines(line))}"


def to_lines(pairs: bytes) -> bytes:
    return pairs.replace(b"\r", b"\t")

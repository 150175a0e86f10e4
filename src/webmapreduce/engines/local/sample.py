"""The part of its input that a test job reads."""

import contextlib
from collections.abc import Callable, Sequence

from webmapreduce.model.job import InputFile
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import plural, size_text
from webmapreduce.storage.text import read_file


def take_sample(files: Sequence[InputFile], limits: Limits, check: Callable[[], None]) -> tuple[list[bytes], list[str]]:
    """Whole lines from the start of each file, and a note on what was left out.

    The files share the limit evenly, so that a join sees some of each. `check` is called for each file.
    """
    heads = [b""] * len(files)
    unfinished = list(range(len(files)))
    room = limits.test_input_bytes
    while unfinished and room >= 0:
        share = room // len(unfinished)
        finished = set()
        for number in unfinished:
            check()
            room += len(heads[number])
            heads[number], whole = _head(files[number], len(heads[number]) + share, limits.line_bytes)
            room -= len(heads[number])
            if whole:
                finished.add(number)
            if room < 0:
                break
        unfinished = [number for number in unfinished if number not in finished]
    if not unfinished:
        return heads, []
    read = plural(sum(head.count(b"\n") for head in heads), "line")
    names = [files[number].name for number in unfinished]
    left_out = ", ".join(names[:3]) + (f" and {plural(len(names) - 3, 'more file')}" if names[3:] else "")
    return heads, [
        f"A test reads a sample of about {size_text(limits.test_input_bytes)}: here, {read}. "
        f"It left out the rest of {left_out}. A standard job reads everything."
    ]


def _head(file: InputFile, size: int, line_bytes: int) -> tuple[bytes, bool]:
    """A file's first lines, until `size` is passed, and whether they are all of it."""
    head = bytearray()
    with contextlib.closing(read_file(file, line_bytes)) as blocks:
        for block in blocks:
            head += block
            if len(head) > size:
                end = head.index(b"\n", size) + 1
                return bytes(head[:end]), end == len(head) and not any(blocks)
    return bytes(head), True

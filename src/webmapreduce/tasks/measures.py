"""A program's own counters and timers."""

import re

from webmapreduce.model.errors import LimitError
from webmapreduce.model.report import Measures, Timer
from webmapreduce.model.units import printable
from webmapreduce.tasks.protocol import Garbled

COUNTER = re.compile(rb"(-?\d{1,30})\t(.*)")
TIMER = re.compile(rb"(\d{1,18})\t(\d{1,30})\t(.*)")
NAME_CHARACTERS = 200
MOST_LINES = 20_000


def add_frame(measures: Measures, kind: bytes, data: bytes, most: int) -> None:
    if data.count(b"\n") > MOST_LINES:
        raise _too_many(most)
    *lines, unended = data.split(b"\n")
    if unended:
        raise Garbled
    for line in lines:
        if not (found := (COUNTER if kind == b"counters" else TIMER).fullmatch(line)):
            raise Garbled
        *numbers, raw_name = found.groups()
        name = raw_name.decode(errors="replace")
        if len(name) > NAME_CHARACTERS:
            raise LimitError(
                f"The name of a counter or timer is longer than the limit of {NAME_CHARACTERS} characters."
            )
        if kind == b"counters":
            add(measures, Measures(counters={printable(name): int(numbers[0])}), most)
        else:
            add(measures, Measures(timers={printable(name): Timer(int(numbers[0]), int(numbers[1]) / 1e9)}), most)


def add(total: Measures, more: Measures, most: int) -> None:
    for name, amount in more.counters.items():
        total.counters[name] = total.counters.get(name, 0) + amount
    for name, timer in more.timers.items():
        before = total.timers.get(name, Timer(0, 0))
        total.timers[name] = Timer(before.count + timer.count, before.seconds + timer.seconds)
    if len(total.counters) + len(total.timers) > most:
        raise _too_many(most)


def _too_many(most: int) -> LimitError:
    return LimitError(f"The job has more counters and timers than the limit of {most}. Emit pairs to count data.")

"""What a student's program sees."""

import time

from . import channel


class Timer:
    def __init__(self, name: object) -> None:
        self.name = str(name)

    def __enter__(self) -> None:
        self.started = time.perf_counter_ns()

    def __exit__(self, *_: object) -> None:
        count, nanoseconds = channel.timers.get(self.name, (0, 0))
        channel.timers[self.name] = count + 1, nanoseconds + time.perf_counter_ns() - self.started


def count(name: object, amount: int = 1) -> None:
    if not isinstance(amount, int):
        raise TypeError(f"a counter's amount must be a whole number, not {type(amount).__name__}")
    channel.counters[str(name)] = channel.counters.get(str(name), 0) + amount


class Wmr:
    emit = channel.emit
    count = count
    timer = Timer

"""What a student's program sees."""

import posix
import time

from . import channel

_REQUIRED = object()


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


def param(name: str, default: object = _REQUIRED) -> object:
    value = _given("PARAM", name)
    if value is None and default is _REQUIRED:
        raise LookupError(f"this job has no parameter named {name!r}")
    return default if value is None else value


def file(name: str) -> str:
    if (path := _given("FILE", name)) is None:
        raise LookupError(f"this job has no side file named {name!r}")
    return path


def source() -> str:
    return channel.source


def _given(kind: str, name: str) -> str | None:
    value = posix.environ.get(f"WMR_{kind}_{name}".encode())  # `os` is slow to import
    return None if value is None else value.decode()


class Wmr:
    param = param
    file = file
    source = source
    emit = channel.emit
    count = count
    timer = Timer

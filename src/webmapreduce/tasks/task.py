"""A task's ingredients, and the tally of one attempt at it."""

import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from webmapreduce.model.job import Role
from webmapreduce.model.limits import Limits
from webmapreduce.model.report import Measures, Trace, Volume
from webmapreduce.model.units import size_text
from webmapreduce.tasks.protocol import Block


@dataclass(frozen=True)
class Hint:
    pattern: str
    say: str


def first_hint(hints: Iterable[Hint], text: str) -> str:
    return next((hint.say for hint in hints if re.search(hint.pattern, text)), "")


@dataclass(frozen=True)
class Program:
    """A built mapper, reducer or combiner."""

    role: Role
    source: str
    argv: tuple[str, ...]
    env: dict[str, str]
    folder: str
    readable: tuple[str, ...]
    hints: tuple[Hint, ...] = ()  # matched against `Type: message` of an error
    lines_before: int = 0  # of a site's prelude, which the student does not see
    memory_signals: tuple[str, ...] = ()  # what its runtime dies of when an allocation fails
    notes: tuple[str, ...] = ()  # what its build had to say
    numeric_keys: bool = False  # its build found that it emits numbers as keys

    def given(self, params: dict[str, str], side_files: dict[str, Path]) -> "Program":
        env = {f"WMR_PARAM_{name}": value for name, value in params.items()}
        env |= {f"WMR_FILE_{name}": str(path) for name, path in side_files.items()}
        return replace(self, env=self.env | env, readable=(*self.readable, *map(str, side_files.values())))


@dataclass(frozen=True)
class Task:
    program: Program
    blocks: Callable[[], Iterable[Block]]  # called again to rerun the task
    limits: Limits
    test: bool
    scratch: Path
    spool_bytes: int  # how much a harness may keep on disk of groups too large for its memory
    stop: threading.Event


class Log:
    """What a program printed, up to a limit."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept = bytearray()
        self.cut = False

    def write(self, data: bytes) -> None:
        room = self._most - len(self._kept)
        self._kept += data[:room]
        self.cut |= len(data) > room

    def __str__(self) -> str:
        mark = f"\n[cut here: a task's log is limited to {size_text(self._most)}]\n" if self.cut else ""
        return self._kept.decode(errors="replace") + mark


@dataclass
class Tally:
    """Updated as the task runs, so that another thread can show its progress."""

    log: Log
    trace: Trace | None = None
    input: Volume = field(default_factory=Volume)
    under_way: Volume = field(default_factory=Volume)  # about what is done of the block in hand
    output: Volume = field(default_factory=Volume)
    calls: int = 0
    cpu_seconds: float = 0
    combined: Volume | None = None
    measures: Measures = field(default_factory=Measures)

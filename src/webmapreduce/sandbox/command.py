"""What the sandbox is asked to run, and how that ended."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Caps:
    cpu_seconds: float
    clock_seconds: float
    memory_bytes: int
    threads: int
    file_bytes: int  # any one file that it writes, and the whole of its writable folder
    processes: int = 1


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    env: dict[str, str]
    folder: str  # its working folder, which it may read
    readable: tuple[str, ...]
    caps: Caps
    build: bool = False  # a build may write to its folder and start processes
    yield_after: float | None = None  # seconds after which it drops to the lowest priority, if it has kept a core busy


class Verdict(Enum):
    """Why the supervisor ended a command."""

    CPU = auto()
    CLOCK = auto()
    MEMORY = auto()
    THREADS = auto()
    PROCESSES = auto()
    FOLDER = auto()


@dataclass(frozen=True)
class Exit:
    code: int  # the exit status, or minus the signal's number
    cpu_seconds: float
    verdict: Verdict | None = None
    fault: str = ""  # why it never started: the sandbox's fault, not the command's

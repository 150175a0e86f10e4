"""What a job tells of itself while it runs, and when it has ended."""

from dataclasses import astuple, dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from webmapreduce.model.errors import Failure

WARNING = "Warning:"  # starts a note that should stand out


class Phase(StrEnum):
    PREPARE = "prepare"
    QUEUE = "queue"  # on a cluster
    MAP = "map"
    SHUFFLE = "shuffle"
    REDUCE = "reduce"


@dataclass(frozen=True)
class Application:
    """A job, as YARN knows it."""

    id: str
    yarn_url: str = ""
    history_url: str = ""


@dataclass(frozen=True)
class Progress:
    """The phase under way, and how much of each is done, from 0 to 1."""

    phase: Phase = Phase.PREPARE
    map: float = 0
    shuffle: float = 0
    reduce: float = 0
    step: int = 0  # of a pipeline, counted from 0
    round: int = 1
    application: Application | None = None


@dataclass(frozen=True)
class Volume:
    """An amount of data. Its size is that of its `key TAB value LF` lines, in bytes."""

    records: int = 0
    size: int = 0

    def __add__(self, other: "Volume") -> "Volume":
        return Volume(self.records + other.records, self.size + other.size)

    def first(self, records: int) -> "Volume":
        """An estimate for its first records."""
        return Volume(records, self.size * records // self.records) if records < self.records else self


@dataclass(frozen=True)
class TaskReport:
    phase: Phase
    number: int
    started: float  # seconds after the job's start
    ended: float
    cpu_seconds: float
    input: Volume
    output: Volume
    calls: int
    attempts: int
    succeeded: bool
    log: str
    combined: Volume | None = None  # what a map task's combiner left of its output

    @classmethod
    def loaded(cls, saved: dict[str, Any]) -> Self:
        volumes: dict[str, Any] = {
            name: saved[name] and Volume(**saved[name]) for name in ("input", "output", "combined")
        }
        return replace(cls(**saved | volumes), phase=Phase(saved["phase"]))

    @property
    def name(self) -> str:
        return f"{self.phase} task {self.number + 1}"


@dataclass(frozen=True)
class Counters:
    """Hadoop's standard counters, under Hadoop's names."""

    map_input_records: int = 0
    map_input_bytes: int = 0
    map_output_records: int = 0
    map_output_bytes: int = 0
    reduce_input_records: int = 0
    reduce_input_bytes: int = 0
    reduce_output_records: int = 0
    reduce_output_bytes: int = 0
    reduce_input_groups: int = 0
    combine_input_records: int = 0
    combine_output_records: int = 0


@dataclass(frozen=True)
class Timer:
    count: int
    seconds: float

    @property
    def mean(self) -> float:
        return self.seconds / max(1, self.count)


@dataclass(frozen=True)
class Measures:
    """A program's own counters and timers, by name."""

    counters: dict[str, int] = field(default_factory=dict)
    timers: dict[str, Timer] = field(default_factory=dict)

    @classmethod
    def loaded(cls, saved: dict[str, Any]) -> Self:
        timers = {name: Timer(**timer) for name, timer in saved.get("timers", {}).items()}
        return cls(saved.get("counters", {}), timers)


@dataclass
class Trace:
    """What one task of a test job read and emitted, as blocks of lines."""

    input: list[bytes] = field(default_factory=list)
    output: list[bytes] = field(default_factory=list)
    # How many pairs had been emitted before the first call, and after each call.
    marks: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class JobResult:
    seconds: float
    tasks: tuple[TaskReport, ...]
    failure: Failure | None = None
    notes: tuple[str, ...] = ()  # what the user should know although nothing failed
    heavy_keys: dict[str, float] = field(default_factory=dict)  # each one's share of the map output
    traces: dict[Phase, Trace] = field(default_factory=dict)
    measures: Measures = field(default_factory=Measures)
    application: Application | None = None
    rounds: int = 1  # the other fields are of the last, but for the seconds

    @property
    def writers(self) -> list[TaskReport]:
        """The tasks that wrote a part each, if the job succeeded."""
        return [task for task in self.tasks if task.phase is self.tasks[-1].phase]

    @property
    def output(self) -> Volume:
        return sum((task.output for task in self.writers), Volume())

    @property
    def counters(self) -> Counters:
        totals: list[int] = []
        for phase in (Phase.MAP, Phase.REDUCE):
            totals += astuple(sum((task.input for task in self.tasks if task.phase == phase), Volume()))
            totals += astuple(sum((task.output for task in self.tasks if task.phase == phase), Volume()))
        totals.append(sum(task.calls for task in self.tasks if task.phase == Phase.REDUCE))
        totals.append(sum(task.output.records for task in self.tasks if task.combined))
        totals.append(sum(task.combined.records for task in self.tasks if task.combined))
        return Counters(*totals)

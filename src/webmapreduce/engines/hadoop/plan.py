"""What a job tells its tasks, and what they tell it back.

A task's report travels with its data, as a line that no data can be. So only a successful attempt's report arrives,
and no log need be fetched. A failed task has no data, so it writes its report to HDFS.
"""

import itertools
import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from webmapreduce.model.errors import Failure
from webmapreduce.model.job import InputFile, JobSpec, Role
from webmapreduce.model.report import Measures, TaskReport
from webmapreduce.tasks.task import Program

PLAN = "plan.pickle"
RUNNING = ("run", "readable", "flags", "libraries", "env", "tools")
MARK = b"\xff"  # starts a line of ours in a file, because UTF-8 never holds it
BELOW_ALL_KEYS = b"\x01"  # starts a line of ours in the shuffle, because records have it escaped


@dataclass(frozen=True)
class Stretch:
    """Part of an input file, as a map task is to name it."""

    file: InputFile
    start: int
    task: int


@dataclass(frozen=True)
class Plan:
    job: JobSpec
    programs: dict[Role, Program]
    language: dict[str, Any]  # its RUNNING fields. A plan holds no Path, which one Python cannot unpickle from another
    moved: dict[str, str]  # each path that the language uses, and its copy's within the bundle
    tools: dict[str, dict[str, str]]  # each tool's placeholders, as they are filled where the job was built
    stretches: list[Stretch]
    in_place: dict[tuple[str, int], int]  # from the path and the start of one of Hadoop's splits, to its stretch
    failures: str  # the folder on HDFS for failed tasks' reports
    began: float
    for_owner: bool


@dataclass(frozen=True)
class Report:
    task: TaskReport | None = None
    measures: Measures = field(default_factory=Measures)
    heavy_keys: dict[str, float] = field(default_factory=dict)
    failure: Failure | None = None
    unreadable: int | None = None  # a stretch that is not text within the limits

    def line(self) -> bytes:
        """With no tab and no line break."""
        return json.dumps(asdict(self)).encode()

    @classmethod
    def loaded(cls, line: bytes) -> Self:
        saved = json.loads(line)
        task, failure = saved["task"], saved["failure"]
        measures = Measures.loaded(saved["measures"])
        return cls(
            task and TaskReport.loaded(task),
            measures,
            saved["heavy_keys"],
            failure and Failure.loaded(failure),
            saved["unreadable"],
        )


def keys_to_each_reducer(count: int) -> list[bytes]:
    """Worked out as KeyFieldBasedPartitioner would."""
    keys: dict[int, bytes] = {}
    for number in itertools.count():
        key, code = BELOW_ALL_KEYS + b"%x" % number, 0
        for byte in key:
            code = (31 * code + byte) & 0x7FFFFFFF
        keys.setdefault(code % count, key)
        if len(keys) == count:
            break
    return [keys[number] for number in range(count)]

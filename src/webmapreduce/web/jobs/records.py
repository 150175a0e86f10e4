"""What is kept in a job's folder beside its output: each task's report and log, and a test's data flow."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from webmapreduce.model.report import JobResult, TaskReport
from webmapreduce.web.jobs import flow

REPORT = "report.json"


@dataclass(frozen=True)
class Report:
    seconds: float
    tasks: list[TaskReport]
    heavy_keys: dict[str, float]


def save(result: JobResult, folder: Path) -> int:
    """Returns the size of what it wrote."""
    report = Report(result.seconds, list(result.tasks), result.heavy_keys)
    (folder / REPORT).write_text(json.dumps(asdict(report), ensure_ascii=False), encoding="utf-8")
    if result.traces:
        flow.save(result.traces, folder)
    return sum(path.stat().st_size for path in folder.iterdir() if path.is_file())


def remove(folder: Path) -> None:
    for path in filter(Path.is_file, list(folder.iterdir())):
        path.unlink()


def load(folder: Path) -> Report | None:
    """A job that never started has none."""
    try:
        saved = json.loads((folder / REPORT).read_text(encoding="utf-8"))
    except FileNotFoundError:
        return None
    return Report(saved["seconds"], list(map(TaskReport.loaded, saved["tasks"])), saved["heavy_keys"])

"""What is kept in a job's folder beside its output: each task's report and log, and a test's data flow."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from webmapreduce.model.report import JobResult, Phase, TaskReport, Volume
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
    return Report(saved["seconds"], list(map(_task, saved["tasks"])), saved["heavy_keys"])


def _task(saved: dict[str, Any]) -> TaskReport:
    volumes: dict[str, Any] = {name: saved[name] and Volume(**saved[name]) for name in ("input", "output", "combined")}
    return replace(TaskReport(**saved | volumes), phase=Phase(saved["phase"]))

"""The geometry of the job page's drawings, in percent of their width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from webmapreduce.model.report import Phase, TaskReport
from webmapreduce.tasks.order import NUMBER

MOST_BARS, MOST_POINTS = 40, 1000


@dataclass(frozen=True)
class Bar:
    label: bytes | str
    figure: str
    start: float
    width: float
    style: str = ""


@dataclass(frozen=True)
class Line:
    points: str
    x_ends: tuple[str, str]
    y_ends: tuple[str, str]


@dataclass(frozen=True)
class Chart:
    rows: int
    skipped: int  # their values are not numbers
    bars: Sequence[Bar] = ()
    line: Line | None = None


def bars(rows: Sequence[tuple[bytes | str, float, str]], full: float = 0) -> list[Bar]:
    """From labels, amounts and the amounts in words. Negative amounts point left from zero."""
    amounts = [0, *(amount for _, amount, _ in rows)]
    low, high = min(amounts), max(full, *amounts)
    ends = [sorted((_share(0, low, high), _share(amount, low, high))) for amount in amounts[1:]]
    return [Bar(label, figure, a, round(b - a, 2)) for (label, _, figure), (a, b) in zip(rows, ends, strict=True)]


def chart_of(lines: Sequence[bytes], kind: str) -> Chart:
    """A line if all the keys are numbers, unless `kind` asks for bars."""
    pairs = [line.partition(b"\t")[::2] for line in lines]
    numeric = [(key, amount, value.decode()) for key, value in pairs if (amount := _number(value)) is not None]
    points = sorted((x, y) for key, y, _ in numeric if (x := _number(key)) is not None)
    if kind == "bars" or len(points) < max(2, len(numeric)):
        return Chart(min(len(numeric), MOST_BARS), len(pairs) - len(numeric), bars(numeric[:MOST_BARS]))
    left, right = points[0][0], points[-1][0]
    low, high = min(0, *(y for _, y in points)), max(0, *(y for _, y in points))
    path = " ".join(f"{_share(x, left, right)},{100 - _share(y, low, high):.2f}" for x, y in points)
    line = Line(path, (f"{left:.10g}", f"{right:.10g}"), (f"{low:.10g}", f"{high:.10g}"))
    return Chart(len(points), len(pairs) - len(numeric), line=line)


def timeline(tasks: Sequence[TaskReport], seconds: float) -> list[tuple[TaskReport | None, Bar]]:
    """A bar for each task, and one with no task for the shuffle between the phases."""

    def bar(label: str, started: float, ended: float, style: str) -> Bar:
        width = max(0.4, _share(ended - started, 0, seconds))
        return Bar(label, f"{ended - started:.2f} s", _share(started, 0, seconds), width, style)

    rows: list[tuple[TaskReport | None, Bar]] = [
        (task, bar(task.name, task.started, task.ended, task.phase if task.succeeded else "failed")) for task in tasks
    ]
    maps, reduces = ([task for task in tasks if task.phase is phase] for phase in (Phase.MAP, Phase.REDUCE))
    if maps and reduces:
        gap = max(task.ended for task in maps), min(task.started for task in reduces)
        rows.insert(len(maps), (None, bar(Phase.SHUFFLE, *gap, Phase.SHUFFLE)))
    return rows


def _number(text: bytes) -> float | None:
    return float(text) if NUMBER.fullmatch(text) and math.isfinite(2 * float(text)) else None


def _share(value: float, low: float, high: float) -> float:
    return round((value - low) / (high - low) * 100, 2) if high > low else 0

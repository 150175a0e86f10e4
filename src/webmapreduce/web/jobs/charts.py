"""The geometry of the job page's drawings, in percent of their width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from webmapreduce.model.report import Phase, TaskReport
from webmapreduce.model.units import duration_text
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
    x_ticks: list[str]  # evenly spaced, from end to end
    y_ticks: list[str]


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
    xs, ys = (
        _ticks(points[0][0], points[-1][0]),
        _ticks(min(0, *(y for _, y in points)), max(0, *(y for _, y in points))),
    )
    path = " ".join(f"{_share(x, xs[0], xs[-1])},{100 - _share(y, ys[0], ys[-1]):.2f}" for x, y in points)
    line = Line(path, [f"{x:.10g}" for x in xs], [f"{y:,.10g}" for y in ys])
    return Chart(len(points), len(pairs) - len(numeric), line=line)


def timeline(tasks: Sequence[TaskReport], seconds: float) -> list[tuple[TaskReport | None, Bar]]:
    """A bar for each task, and ones with no task for the start and the shuffle."""

    def bar(label: str, started: float, ended: float, style: str) -> Bar:
        width = max(0.4, _share(ended - started, 0, seconds))
        return Bar(label, duration_text(ended - started), _share(started, 0, seconds), width, style)

    rows: list[tuple[TaskReport | None, Bar]] = [
        (task, bar(task.name, task.started, task.ended, task.phase if task.succeeded else "failed")) for task in tasks
    ]
    maps, reduces = ([task for task in tasks if task.phase is phase] for phase in (Phase.MAP, Phase.REDUCE))
    if maps and reduces:
        gap = max(task.ended for task in maps), min(task.started for task in reduces)
        rows.insert(len(maps), (None, bar(Phase.SHUFFLE, *gap, Phase.SHUFFLE)))
    if maps:
        rows.insert(0, (None, bar("getting ready", 0, min(task.started for task in maps), Phase.PREPARE)))
    return rows


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span the range."""
    rough = (high - low) / 5 if high - low > 1e-300 else 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= rough)
    return [number * step for number in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _number(text: bytes) -> float | None:
    return float(text) if NUMBER.fullmatch(text) and abs(float(text)) < 1e300 else None


def _share(value: float, low: float, high: float) -> float:
    return round((value - low) / (high - low) * 100, 2) if high > low else 0

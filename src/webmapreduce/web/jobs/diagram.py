"""The geometry of a pipeline's drawing, in pixels: a row of boxes, and an arrow for each output that is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from webmapreduce.model.pipeline import STEP, Pipeline
from webmapreduce.model.units import plural
from webmapreduce.web.jobs.standings import Standing

WIDTH, HEIGHT, GAP, MARGIN = 168, 64, 44, 4
RISE, RISE_FOR_EACH_STEP = 22, 6
LABEL_CHARACTERS = 18


@dataclass(frozen=True)
class Box:
    number: int
    x: int
    name: str
    label: str
    detail: str
    standing: Standing


@dataclass(frozen=True)
class Arrow:
    path: str
    side: bool = False  # it is read as a side file


@dataclass(frozen=True)
class Diagram:
    width: int
    height: int
    top: int
    boxes: list[Box]
    arrows: list[Arrow]
    box_width: int = WIDTH
    box_height: int = HEIGHT


def diagram_of(pipeline: Pipeline, standings: Sequence[Standing] = ()) -> Diagram | None:
    """A plain job needs none."""
    steps = pipeline.steps
    if len(steps) == 1 and steps[0].repeat == 1:
        return None
    numbers = {STEP + step.name: number for number, step in enumerate(steps)}
    links = [
        (numbers[path], number, side)
        for number, step in enumerate(steps)
        for side, paths in ((False, step.inputs), (True, step.files.values()))
        for path in paths
        if path in numbers
    ]
    over = [_rise(end - start) for start, end, side in links if not side and end > start + 1]
    top = MARGIN + max([0, *over, *(RISE for step in steps if step.repeat > 1)])
    under = max([0, *(_rise(end - start) for start, end, side in links if side)])
    arrows = [Arrow(_link(start, end, side, top), side) for start, end, side in dict.fromkeys(links)]
    boxes = []
    for number, step in enumerate(steps):
        label = step.name if len(step.name) <= LABEL_CHARACTERS else f"{step.name[: LABEL_CHARACTERS - 1]}…"
        rounds = f"{'up to ' * bool(step.until_zero)}{plural(step.repeat, 'round')}"
        detail = rounds if step.repeat > 1 else "map only" if step.reducer is None else "map and reduce"
        boxes.append(
            Box(number, _left(number), step.name, label, detail, standings[number] if standings else Standing())
        )
        if step.repeat > 1:
            arrows.append(Arrow(_arc(_left(number) + WIDTH // 2 + 20, _left(number) + WIDTH // 2 - 20, top, -RISE)))
    return Diagram(_left(len(steps)) - GAP + MARGIN, top + HEIGHT + under + MARGIN, top, boxes, arrows)


def _left(number: int) -> int:
    return MARGIN + number * (WIDTH + GAP)


def _rise(steps_apart: int) -> int:
    return RISE + RISE_FOR_EACH_STEP * (steps_apart - 1)


def _link(start: int, end: int, side: bool, top: int) -> str:
    if end == start + 1 and not side:
        return f"M{_left(start) + WIDTH} {top + HEIGHT // 2}h{GAP}"
    rise = _rise(end - start)
    return _arc(_left(start) + WIDTH - 24, _left(end) + 24, top + HEIGHT * side, rise if side else -rise)


def _arc(start: int, end: int, level: int, rise: int) -> str:
    return f"M{start} {level}v{rise}H{end}v{-rise}"

"""A step's settings, as rows, forms and the API hold them, and as the pipeline that they stand for."""

from collections.abc import Callable, Sequence
from typing import Any

from webmapreduce.model.job import Role, SortOrder
from webmapreduce.model.pipeline import Pipeline, Step

StepSettings = dict[str, Any]

SAME_NAMES = ("language", "mapper", "maps", "reduces", "skip_header", "params", "repeat", "until_zero")
FIELDS = (
    *SAME_NAMES,
    *("step_name", "reducer", "map_only", "combiner", "combine_with_reducer", "input_paths", "side_files", "sort"),
)


def pipeline_of(name: str, steps: Sequence[StepSettings]) -> Pipeline:
    return Pipeline(name, tuple(map(_step, steps)))


def _step(settings: StepSettings) -> Step:
    """Code that a tick box has turned off stays in the settings, but is not part of the step."""
    combiner = settings["reducer"] if settings["combine_with_reducer"] else settings["combiner"] or None
    return Step(
        name=settings["step_name"],
        reducer=None if settings["map_only"] else settings["reducer"],
        combiner=None if settings["map_only"] else combiner,
        inputs=tuple(settings["input_paths"]),
        files=settings["side_files"],
        sort=SortOrder(settings["sort"]),
        **{name: settings[name] for name in SAME_NAMES},
    )


def settings_of(step: Step) -> StepSettings:
    reuses = step.combiner is not None and step.combiner == step.reducer
    return {name: getattr(step, name) for name in SAME_NAMES} | {
        "step_name": step.name,
        "reducer": step.reducer or "",
        "map_only": step.reducer is None,
        "combiner": "" if reuses else step.combiner or "",
        "combine_with_reducer": reuses,
        "input_paths": list(step.inputs),
        "side_files": step.files,
        "sort": step.sort.value,
    }


def footprint_of(steps: Sequence[StepSettings]) -> int:
    texts = [step[role] for step in steps for role in Role] + [text for x in steps for text in x["params"].values()]
    return sum(len(text.encode()) for text in texts)


def with_paths(settings: StepSettings, change: Callable[[Any], str]) -> StepSettings:
    side_files = {name: change(path) for name, path in settings["side_files"].items()}
    return settings | {"input_paths": list(map(change, settings["input_paths"])), "side_files": side_files}

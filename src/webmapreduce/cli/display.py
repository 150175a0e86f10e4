"""What `wmr run` shows on standard error: progress, logs, counters and errors."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Self

import click

from webmapreduce.model.pipeline import Pipeline, Step
from webmapreduce.model.report import Application, JobResult, Phase, Progress
from webmapreduce.model.units import duration_text, plural, size_text

Bars = Callable[[Progress, str], None]


class Display:
    """Bars on a terminal, and elsewhere only lines."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._stack = contextlib.ExitStack()
        self._bars: Bars | None = None
        self._application: Application | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def watch(self, progress: Progress) -> None:
        if progress.application and progress.application != self._application:
            self._application = progress.application
            self._say([f"On YARN as {progress.application.id} {progress.application.yarn_url}".strip()])
        if sys.stderr.isatty() and (self._bars or progress.phase is not Phase.PREPARE):
            step = self._pipeline.steps[progress.step]
            turn = f"round {progress.round}" if step.repeat > 1 else ""
            waiting = "waiting for the cluster" if progress.phase is Phase.QUEUE else ""
            self._bars = self._bars or self._stack.enter_context(_bars())
            self._bars(progress, ", ".join(filter(None, (self._pipeline.label(step), turn, waiting))))

    def step_ended(self, step: Step, result: JobResult | None) -> None:
        if not result:
            self._say([f"Step {step.name} has not changed, so its output is used again."])
        else:
            self._say(_logs(result) + ([] if result.failure else _summary(f"Step {step.name} finished", result)))

    def ended(self, result: JobResult) -> None:
        label = self._pipeline.label(self._pipeline.steps[-1])
        what = f"Step {label} finished" if label else "Finished"
        self._say(_logs(result) + ([f"Error: {result.failure}"] if result.failure else _summary(what, result)))

    def _say(self, rows: list[str]) -> None:
        self._clear()
        if rows:
            click.echo("\n".join(rows), err=True)

    def _clear(self) -> None:
        self._stack.close()
        self._bars = None


@contextlib.contextmanager
def _bars() -> Iterator[Bars]:
    import rich.console  # slow to import, so a job that ends at once never does
    import rich.progress

    columns = (
        "{task.description:8}",
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        "{task.fields[at]}",
    )
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(*columns, console=console, transient=True, auto_refresh=False) as bars:
        rows = {phase: bars.add_task(phase, total=1, at="") for phase in (Phase.MAP, Phase.SHUFFLE, Phase.REDUCE)}

        def show(progress: Progress, place: str) -> None:
            for phase, row in rows.items():
                bars.update(row, completed=getattr(progress, phase), at=place if phase is Phase.MAP else "")
            bars.refresh()

        yield show


def _logs(result: JobResult) -> list[str]:
    return [f"--- log of {task.name} ---\n{task.log.removesuffix(chr(10))}" for task in result.tasks if task.log]


def _summary(what: str, result: JobResult) -> list[str]:
    counters = result.counters
    maps, reduces = (sum(task.phase is phase for task in result.tasks) for phase in (Phase.MAP, Phase.REDUCE))
    rounds = f" after {result.rounds} rounds, the last" if result.rounds > 1 else ""
    tasks = f"{plural(maps, 'map task')} and {plural(reduces, 'reduce task')}"
    rows = [
        f"{what} in {result.seconds:.2f} s{rounds} with {tasks}.",
        f"  map     {plural(counters.map_input_records, 'record')} in ({size_text(counters.map_input_bytes)}), "
        f"{counters.map_output_records:,} out ({size_text(counters.map_output_bytes)})",
    ]
    if combined := counters.combine_input_records:
        rows.append(f"  combine {plural(combined, 'record')} in, {counters.combine_output_records:,} out")
    if reduces:
        rows.append(
            f"  reduce  {plural(counters.reduce_input_records, 'record')} in "
            f"({size_text(counters.reduce_input_bytes)}) as {plural(counters.reduce_input_groups, 'group')}, "
            f"{counters.reduce_output_records:,} out ({size_text(counters.reduce_output_bytes)})"
        )
    rows += [f"  counter {name}: {amount:,}" for name, amount in sorted(result.measures.counters.items())]
    for name, timer in sorted(result.measures.timers.items()):
        times = f"{duration_text(timer.seconds)} in all, {duration_text(timer.mean)} each"
        rows.append(f"  timer   {name}: {plural(timer.count, 'time')}, {times}")
    return [*rows, *result.notes]

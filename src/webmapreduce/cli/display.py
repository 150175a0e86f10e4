"""What `wmr run` shows on standard error: progress, logs, counters and errors."""

import contextlib
import sys
from collections.abc import Iterator

import click

from webmapreduce.engines import Watch
from webmapreduce.model.report import JobResult, Phase, Progress
from webmapreduce.model.units import duration_text, plural, size_text


@contextlib.contextmanager
def progress_display() -> Iterator[Watch]:
    """Bars on a terminal, and nothing elsewhere."""
    with contextlib.ExitStack() as stack:
        shown: list[Watch] = []

        def watch(progress: Progress) -> None:
            if sys.stderr.isatty():
                shown[:] = shown or [stack.enter_context(_bars())]
                shown[0](progress)

        yield watch


@contextlib.contextmanager
def _bars() -> Iterator[Watch]:
    import rich.console  # slow to import, so a job that ends at once never does
    import rich.progress

    columns = ("{task.description:8}", rich.progress.BarColumn(), rich.progress.TaskProgressColumn())
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(*columns, console=console, transient=True, auto_refresh=False) as bars:
        rows = {phase: bars.add_task(phase, total=1) for phase in (Phase.MAP, Phase.SHUFFLE, Phase.REDUCE)}

        def watch(progress: Progress) -> None:
            for phase, row in rows.items():
                bars.update(row, completed=getattr(progress, phase))
            bars.refresh()

        yield watch


def show_result(result: JobResult) -> None:
    rows = [f"--- log of {task.name} ---\n{task.log.removesuffix(chr(10))}" for task in result.tasks if task.log]
    rows += [f"Error: {result.failure}"] if result.failure else [*_summary(result), *result.notes]
    click.echo("\n".join(rows), err=True)


def _summary(result: JobResult) -> list[str]:
    counters = result.counters
    maps, reduces = (sum(task.phase is phase for task in result.tasks) for phase in (Phase.MAP, Phase.REDUCE))
    rows = [
        f"Finished in {result.seconds:.2f} s with {plural(maps, 'map task')} and {plural(reduces, 'reduce task')}.",
        f"  map     {plural(counters.map_input_records, 'record')} in ({size_text(counters.map_input_bytes)}), "
        f"{counters.map_output_records:,} out ({size_text(counters.map_output_bytes)})",
    ]
    if combined := counters.combine_input_records:
        rows.append(f"  combine {plural(combined, 'record')} in, {counters.combine_output_records:,} out")
    rows.append(
        f"  reduce  {plural(counters.reduce_input_records, 'record')} in ({size_text(counters.reduce_input_bytes)}) "
        f"as {plural(counters.reduce_input_groups, 'group')}, "
        f"{counters.reduce_output_records:,} out ({size_text(counters.reduce_output_bytes)})"
    )
    rows += [f"  counter {name}: {amount:,}" for name, amount in sorted(result.measures.counters.items())]
    for name, timer in sorted(result.measures.timers.items()):
        times = f"{duration_text(timer.seconds)} in all, {duration_text(timer.mean)} each"
        rows.append(f"  timer   {name}: {plural(timer.count, 'time')}, {times}")
    return rows

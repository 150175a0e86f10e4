"""The options that every part of the benchmark takes."""

import contextlib
import functools
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

POSITIVE = click.FloatRange(0, min_open=True)
OPTIONS = (
    click.option("--rounds", default=3, type=click.IntRange(1), help="The median of this many runs counts."),
    click.option("--scale", default=1.0, type=POSITIVE, help="Multiply each input's size, and a lab's."),
    click.option("--cap", default=90.0, type=POSITIVE, help="Stop another framework after this many seconds."),
    click.option("--folder", default=".bench", type=Path, help="Inputs and installed peers are kept here."),
)


@dataclass(frozen=True)
class Bench:
    rounds: int
    scale: float
    cap: float
    folder: Path

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder)


def shared_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        function = option(function)
    return function


def part(function: Callable[..., None]) -> click.Command:
    """Make a command of a function whose first parameter is a Bench."""

    @functools.wraps(function)
    def command(rounds: int, scale: float, cap: float, folder: Path, **own: Any) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        function(Bench(rounds, scale, cap, folder.resolve()), **own)

    return click.command()(shared_options(command))

"""The benchmark's workloads: a student's program and a seeded generator of its input."""

import dataclasses
import gzip
import itertools
import random
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from bench.options import Bench

MB = 1_000_000
PROGRAMS = Path(__file__).with_name("programs")
Lines = Callable[[random.Random], Iterator[str]]


@dataclass(frozen=True)
class Job:
    """What each system is given to run."""

    name: str
    mapper: Path
    reducer: Path
    data: Path
    numeric: bool = False
    ordered_values: bool = False  # the result depends on their order, so every system must sort them

    @property
    def files(self) -> list[Path]:
        return sorted(self.data.iterdir()) if self.data.is_dir() else [self.data]

    @property
    def gzipped(self) -> bool:
        return self.files[0].suffix == ".gz"

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.files)


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    lines: Lines
    size: int
    numeric: bool = False
    ordered_values: bool = False
    files: int = 1
    gzipped: bool = False
    origin: str = ""  # tells apart the stored inputs of one workload

    def scaled(self, bench: Bench) -> "Workload":
        return dataclasses.replace(self, size=bench.scaled(self.size))

    def job(self, bench: Bench) -> Job:
        """Write the input, unless an earlier run left it in the folder."""
        path = bench.folder / f"{self.name}{self.origin}-{self.size}{'.txt' if self.files == 1 else ''}"
        if not path.exists():
            lines = self.lines(random.Random(self.name))
            with bench.scratch() as scratch:
                partial = scratch / "input"
                if self.files == 1:
                    self._write(partial, lines)
                else:
                    partial.mkdir()
                    for number in range(self.files):
                        self._write(partial / f"{number:04}.txt{'.gz' * self.gzipped}", lines)
                partial.rename(path)
        source = PROGRAMS / self.program
        return Job(self.name, source, source, path, self.numeric, self.ordered_values)

    def _write(self, path: Path, lines: Iterator[str]) -> None:
        with gzip.open(path, "wt", 6, "utf-8") if self.gzipped else path.open("w", encoding="utf-8") as file:
            written = 0
            for line in lines:
                written += file.write(line + "\n")
                if written * self.files >= self.size:
                    break


def zipf_text(rng: random.Random) -> Iterator[str]:
    """Lines of 6 to 16 words, where the nth commonest word is 1/n as likely, and longer."""
    ranks = range(1, 200_001)
    words = ["".join(rng.choices(string.ascii_lowercase, k=2 + n.bit_length() // 3)) for n in ranks]
    weights = list(itertools.accumulate(1 / n for n in ranks))
    while True:
        yield " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(6, 16)))


def measurements(rng: random.Random) -> Iterator[str]:
    while True:
        day = f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        yield f"station{rng.randrange(30_000)},{day},{rng.gauss(12, 9):.2f},{rng.randrange(100)}"


def records(width: int, key: str | None = None) -> Lines:
    """Lines of `width` bytes with random values, and random keys unless one is given."""

    def lines(rng: random.Random) -> Iterator[str]:
        while True:
            yield f"{key or rng.randbytes(6).hex()}\t{rng.randbytes((width - 14) // 2).hex()}"

    return lines


SPEED = (
    Workload("word-count", "word_count.py", zipf_text, 100 * MB),
    Workload("word-pairs", "word_pairs.py", zipf_text, 30 * MB),
    Workload("mean-per-key", "mean_per_key.py", measurements, 100 * MB, ordered_values=True),
    Workload("identity-sort", "identity.py", records(50), 100 * MB),
)
MEMORY = (
    Workload("50-byte-lines", "identity.py", records(50), 1000 * MB),
    Workload("4-KB-lines", "identity.py", records(4000), 1000 * MB),
    Workload("20-MB-lines", "identity.py", records(20 * MB), 1000 * MB),
    Workload("one-hot-key", "identity.py", records(50, key="the-only-key"), 1000 * MB),
)
FISH = Workload("fish", "word_count.py", lambda _: iter(["one fish two fish", "red fish blue fish"]), MB)
WORD_COUNT, IDENTITY_SORT = SPEED[0], SPEED[3]


def names_argument(workloads: Iterable[Workload]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.argument("names", nargs=-1, type=click.Choice([each.name for each in workloads]))


def named(workloads: Iterable[Workload], names: Sequence[str]) -> list[Workload]:
    """No names mean all."""
    return [each for each in workloads if not names or each.name in names]

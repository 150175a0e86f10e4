"""The benchmark's workloads: a student's program and a seeded generator of its input."""

import itertools
import random
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MB = 1_000_000
PROGRAMS = Path(__file__).with_name("programs")
Lines = Callable[[random.Random], Iterator[str]]


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    lines: Lines
    size: int

    @property
    def source(self) -> Path:
        return PROGRAMS / self.program

    def generate(self, folder: Path) -> Path:
        """Write the input, unless an earlier run left it in the folder."""
        path = folder / f"{self.name}-{self.size}.txt"
        if not path.exists():
            partial = path.with_suffix(".partial")
            with partial.open("w", encoding="ascii") as file:
                written = 0
                for line in self.lines(random.Random(self.name)):
                    written += file.write(line + "\n")
                    if written >= self.size:
                        break
            partial.rename(path)
        return path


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
    Workload("mean-per-key", "mean_per_key.py", measurements, 100 * MB),
    Workload("identity-sort", "identity.py", records(50), 100 * MB),
)
MEMORY = (
    Workload("50-byte-lines", "identity.py", records(50), 1000 * MB),
    Workload("4-KB-lines", "identity.py", records(4000), 1000 * MB),
    Workload("20-MB-lines", "identity.py", records(20 * MB), 1000 * MB),
    Workload("one-hot-key", "identity.py", records(50, key="the-only-key"), 1000 * MB),
)

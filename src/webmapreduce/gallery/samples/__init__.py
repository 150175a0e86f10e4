"""The sample datasets: what each is, and how one is written to disk."""

import os
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.gallery.samples import graphs, tables, text
from webmapreduce.gallery.samples.chance import WHOLE, Draw, Pieces
from webmapreduce.model.errors import InputError
from webmapreduce.model.units import KIB, MIB, printable, size_text

PREFIX = "sample-"
SITE_PREFIX = f"/shared/{PREFIX}"
SEED = 1


@dataclass(frozen=True)
class Sample:
    name: str
    description: str
    generate: Callable[[Draw, int], Pieces]  # takes the size wanted; may go on for ever
    default_size: int | None  # with None, the default is the text as it was written


SAMPLES = {
    sample.name: sample
    for sample in (
        Sample(
            "text",
            "Six short pieces written for this project: a file for each, with one sentence a line.",
            text.chapters,
            None,
        ),
        Sample(
            "ratings",
            "Synthetic movie ratings: movie, user, rating (0.5 to 5.0) and date, split by tabs.",
            tables.ratings,
            150 * KIB,
        ),
        Sample(
            "accidents",
            "Synthetic road accidents: accidents.csv, vehicles.csv and casualties.csv, "
            "with headers, joined on their first column; -1 means missing.",
            tables.accidents,
            180 * KIB,
        ),
        Sample(
            "friends",
            "A synthetic social network: one friendship a line, as id, tab, id.",
            graphs.friends,
            40 * KIB,
        ),
        Sample(
            "songs",
            "Synthetic songs: metadata.tsv, terms.tsv and similar.tsv, split by tabs, "
            "with a tag at the start of each line and some fields blank.",
            tables.songs,
            150 * KIB,
        ),
        Sample(
            "links",
            "Synthetic web links: one a line, as page, tab, the page it links to; some pages link to nothing.",
            graphs.links,
            24 * KIB,
        ),
    )
}


def write_sample(name: str, target: Path, size: int | None = None, seed: int = SEED) -> None:
    """Make the file or folder `target`, of about `size` bytes. It appears whole or not at all."""
    if name not in SAMPLES:
        raise InputError(f'There is no sample named "{printable(name[:80])}". Choose from: {", ".join(SAMPLES)}.')
    if size is not None and size < 1:
        raise InputError("A sample's size must be at least 1 byte.")
    if os.path.lexists(target):
        raise InputError(f"{target} exists already. Name a new file or folder.")
    size = size or SAMPLES[name].default_size
    pieces = _up_to(size, SAMPLES[name].generate(random.Random(seed).random, size)) if size else text.as_written()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if size and size > (free := shutil.disk_usage(target.parent).free):
            raise InputError(f"{target} would take {size_text(size)}, but its disk has only {size_text(free)} free.")
        with tempfile.TemporaryDirectory(prefix=".wmr-", dir=target.parent) as scratch:
            _write(pieces, draft := Path(scratch, name))
            draft.rename(target)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from error


def _up_to(size: int, pieces: Pieces) -> Pieces:
    for piece in pieces:
        yield piece
        size -= sum(map(len, piece.values()))
        if size <= 0:
            return


def _write(pieces: Pieces, target: Path) -> None:
    for batch in _batches(pieces):
        for name, texts in batch.items():
            if name != WHOLE:
                target.mkdir(exist_ok=True)
            with (target / name).open("ab") as file:
                file.write("".join(texts).encode())


def _batches(pieces: Iterable[dict[str, str]]) -> Iterator[dict[str, list[str]]]:
    batch: dict[str, list[str]] = defaultdict(list)
    held = 0
    for piece in pieces:
        for name, lines in piece.items():
            batch[name].append(lines)
            held += len(lines)
        if held >= MIB:
            yield batch
            batch, held = defaultdict(list), 0
    yield batch

"""The gallery's entries. Each is a folder: pipeline.toml, its programs, and words.toml."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.model.errors import InputError
from webmapreduce.model.pipeline import Pipeline
from webmapreduce.model.units import printable
from webmapreduce.pipelines import files

FOLDER = Path(__file__).with_name("entries")
PIPELINE_FILE = "pipeline.toml"
TOPICS = {
    "Techniques": (
        "word-count",
        "order-by-frequency",
        "combining",
        "pairs",
        "stripes",
        "inverted-index",
        "concordance",
        "secondary-sort",
        "join",
        "broadcasting",
        "pagerank",
    ),
    "Studies": ("movie-ratings", "road-accidents", "mean-degree", "clustering", "songs-by-genre"),
}


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    topic: str
    summary: str  # one plain sentence; the next three are Markdown
    about: str
    try_next: str
    task: str  # a brief for an assignment, which does not give the solution away
    pipeline: Pipeline  # its data paths are the site's


def entries() -> list[Entry]:
    """In teaching order."""
    return [_load(name, topic) for topic, names in TOPICS.items() for name in names]


def entry_named(id: str) -> Entry:
    for topic, names in TOPICS.items():
        if id in names:
            return _load(id, topic)
    known = ", ".join(name for names in TOPICS.values() for name in names)
    raise InputError(f'There is no example named "{printable(id[:80])}". Choose from: {known}.')


@functools.cache
def _load(name: str, topic: str) -> Entry:
    def read(file: str) -> str:
        return (FOLDER / name / file).read_text(encoding="utf-8")

    pipeline = files.parse(read(PIPELINE_FILE), PIPELINE_FILE, read)
    words = {key: text.strip() for key, text in tomllib.loads(read("words.toml")).items()}
    return Entry(name, pipeline.name, topic, pipeline=pipeline, **words)

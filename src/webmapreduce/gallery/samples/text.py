"""The sample text: the pieces as they were written, or any amount of nonsense made from their words."""

import itertools
from collections import defaultdict
from pathlib import Path

from webmapreduce.gallery.samples.chance import Draw, Pieces
from webmapreduce.model.units import MIB

FOLDER = Path(__file__).with_name("pieces")
CHAPTER_BYTES, FEWEST_CHAPTERS, MOST_CHAPTERS = 4 * MIB, 6, 2000
BREAK = ""  # stands before a line's first word, and after its last


def as_written() -> Pieces:
    for file in sorted(FOLDER.glob("*.txt")):
        yield {file.name: file.read_text(encoding="utf-8")}


def chapters(draw: Draw, size: int) -> Pieces:
    """Each word is followed by one that follows it somewhere in the pieces."""
    followers = _followers()
    count = min(max(size // CHAPTER_BYTES, FEWEST_CHAPTERS), MOST_CHAPTERS)
    for name in itertools.cycle([f"chapter-{number:04}.txt" for number in range(1, count + 1)]):
        words, choices = [], followers[BREAK]
        while word := choices[int(draw() * len(choices))]:
            words.append(word)
            choices = followers[word]
        yield {name: " ".join(words) + "\n"}


def _followers() -> dict[str, list[str]]:
    followers = defaultdict(list)
    for piece in as_written():
        for line in "".join(piece.values()).splitlines():
            for word, follower in itertools.pairwise([BREAK, *line.split(), BREAK]):
                followers[word].append(follower)
    return followers

"""What the fuzz tests share. With FUZZ=100, each tries a hundred times as many examples, and new ones."""

import os

from hypothesis import settings
from hypothesis import strategies as st

FACTOR = int(os.environ.get("FUZZ", 1))


def examples(count):
    return settings(max_examples=count * FACTOR, derandomize=FACTOR == 1)


def joined(pieces, most=8):
    """Text or bytes, made of pieces that mean something to a parser."""
    return st.lists(st.sampled_from(pieces), max_size=most).map(pieces[0][:0].join)


def mutated(data, pieces, chance):
    """With a few stretches replaced. `chance` is a Random."""
    for _ in range(chance.randint(1, 3)):
        start, piece = chance.randrange(len(data) + 1), chance.choice(pieces)
        data = data[:start] + piece + data[start + chance.choice([0, 1, len(piece), len(piece), len(piece)]) :]
    return data

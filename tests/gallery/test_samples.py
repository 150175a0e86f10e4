"""The sample datasets: their seeds, sizes and layouts."""

import csv
import datetime
import hashlib
import re
import tracemalloc
from collections import Counter

import networkx
import pytest

from webmapreduce.gallery.samples import SAMPLES, write_sample
from webmapreduce.model.errors import InputError
from webmapreduce.model.units import MIB


@pytest.fixture
def made(tmp_path):
    def make(name, *options):
        write_sample(name, target := tmp_path / str(len(list(tmp_path.iterdir()))), *options)
        return target

    return make


def content(path):
    return b"".join(file.read_bytes() for file in (sorted(path.iterdir()) if path.is_dir() else [path]))


def rows(file):
    return [line.split("\t") for line in file.read_text().splitlines()]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_default_sample_is_small_and_says_what_it_is(name, made):
    assert 5_000 < len(content(made(name))) < 200_000
    assert re.search("[Ss]ynthetic|written for this project", SAMPLES[name].description)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("size", [1, 20_000, 1_200_000])
def test_a_sample_ends_at_a_line_just_past_its_size(name, size, made):
    data = content(made(name, size))
    assert size <= len(data) < size + 3_000
    assert data.endswith(b"\n")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_seed_decides_the_bytes(name, made):
    assert content(made(name, 9_000, 5)) == content(made(name, 9_000, 5)) != content(made(name, 9_000, 6))


def test_the_bytes_are_the_same_on_every_python(made):
    """An assignment's expected answer depends on them."""
    data = b"".join(content(made(name)) + content(made(name, 9_000, 5)) for name in SAMPLES)
    assert hashlib.sha256(data).hexdigest()[:16] == "d0d4083beec9152d"


def test_a_large_sample_is_not_held_in_memory(made):
    tracemalloc.start()
    try:
        made("ratings", 5 * MIB)
        assert tracemalloc.get_traced_memory()[1] < 4 * MIB
    finally:
        tracemalloc.stop()


def test_nothing_is_overwritten_or_left_behind(tmp_path):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "link").symlink_to("nowhere")
    for name, target, size, message in [
        ("links", "file", None, "exists already"),
        ("text", "link", None, "exists already"),
        ("text", ".", None, "exists already"),
        ("links", "file/inside", None, "cannot be written"),
        ("links", "new", 1 << 60, "its disk has only"),
        ("links", "new", 0, "at least 1 byte"),
        ("poems", "new", None, 'no sample named "poems"'),
    ]:
        with pytest.raises(InputError, match=message):
            write_sample(name, tmp_path / target, size)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["file", "link"]
    assert (tmp_path / "file").read_text() == "mine"


def test_generated_text_uses_the_words_of_the_pieces(made):
    pieces, chapters = made("text"), made("text", 50_000)
    assert len(list(pieces.iterdir())) == len(list(chapters.iterdir())) == 6
    assert set(content(chapters).split()) <= set(content(pieces).split())


def test_ratings_are_half_stars_and_nobody_rates_a_movie_twice(made):
    movies, users, ratings, dates = zip(*rows(made("ratings")), strict=True)
    assert all(each.isdigit() for each in movies + users)
    assert set(ratings) == {str(halves / 2) for halves in range(1, 11)}
    assert len({datetime.date.fromisoformat(date).year for date in dates}) == 5
    assert len(set(zip(movies, users, strict=True))) == len(movies)


def test_the_accident_files_agree_with_each_other(made):
    folder = made("accidents")
    accidents, vehicles, casualties = (
        list(csv.DictReader((folder / f"{name}.csv").read_text().splitlines()))
        for name in ("accidents", "vehicles", "casualties")
    )
    for name, others in (("vehicles", vehicles), ("casualties", casualties)):
        assert Counter(row["accident"] for row in others) == {row["accident"]: int(row[name]) for row in accidents}
    assert {(row["accident"], row["vehicle"]) for row in casualties} <= {
        (row["accident"], row["vehicle"]) for row in vehicles
    }
    assert all(int(row["weekday"]) == int(f"{datetime.date.fromisoformat(row['date']):%w}") + 1 for row in accidents)
    assert all(any("-1" in row.values() for row in each) for each in (accidents, vehicles, casualties))


def test_the_social_network_is_simple_and_clustered(made):
    edges = rows(made("friends"))
    graph = networkx.Graph(edges)
    assert graph.number_of_edges() == len(edges)
    assert networkx.number_of_selfloops(graph) == 0
    assert networkx.average_clustering(graph) > 20 * networkx.density(graph)


def test_songs_are_tagged_and_have_gaps(made):
    folder = made("songs")
    songs, terms, similar = (rows(folder / f"{name}.tsv") for name in ("metadata", "terms", "similar"))
    assert {(row[0], len(row)) for row in songs + terms + similar} == {("song", 6), ("term", 3), ("similar", 3)}
    assert {row[4] for row in songs} == {"", *map(str, range(12))}
    with_songs, with_terms = {row[2] for row in songs}, {row[1] for row in terms}
    assert with_songs - with_terms
    assert with_terms - with_songs


def test_some_pages_link_to_nothing(made):
    edges = rows(made("links"))
    graph = networkx.DiGraph(edges)
    assert graph.number_of_edges() == len(edges)
    assert 0.05 < sum(not links for _, links in graph.out_degree) / len(graph) < 0.3

"""Every entry of the gallery, against the same answer worked out another way."""

import csv
import dataclasses
import itertools
import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

import networkx
import pytest

import webmapreduce
from webmapreduce.gallery.catalogue import FOLDER, entries, entry_named
from webmapreduce.gallery.export import export, samples_of
from webmapreduce.gallery.samples import write_sample
from webmapreduce.model.errors import InputError
from webmapreduce.model.limits import Limits
from webmapreduce.pipelines import files
from webmapreduce.pipelines.loading import load_pipeline


def sentences(folder):
    for file in sorted(folder.iterdir()):
        for line in file.read_text().splitlines():
            yield file.name, "".join(each if each.isalnum() else " " for each in line.lower()).split()


def rows(file):
    return [line.split("\t") for line in file.read_text().splitlines()]


def table(file):
    return list(csv.DictReader(file.read_text().splitlines()))


def commonest_first(counts):
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def word_count(data):
    return sorted(Counter(word for _, words in sentences(data) for word in words).items())


def order_by_frequency(data):
    return commonest_first(dict(word_count(data)))


def pairs(data):
    return sorted(Counter(" ".join(pair) for _, words in sentences(data) for pair in itertools.pairwise(words)).items())


def stripes(data):
    cells = [(*pair.split(), count) for pair, count in pairs(data)]
    groups = itertools.groupby(cells, key=lambda cell: cell[0])
    return [(word, " ".join(f"{follower}:{count}" for _, follower, count in group)) for word, group in groups]


def inverted_index(data):
    held = defaultdict(set)
    for file, words in sentences(data):
        held[file].update(words)
    return [(word, " ".join(file for file in held if word in held[file])) for word, _ in word_count(data)]


def concordance(data, width=3):
    return sorted(
        (word, f"{file}: " + " ".join(f"[{w}]" if j == i else w for j, w in enumerate(words) if abs(j - i) <= width))
        for file, words in sentences(data)
        for i, word in enumerate(words)
    )


def secondary_sort(data):
    histories = defaultdict(list)
    for movie, user, rating, date in sorted(rows(data), key=lambda row: (row[3], row[0])):
        histories[f"{user},{date.split('-')[0]}"].append(f"{movie}:{rating}")
    return sorted((key, " ".join(history)) for key, history in histories.items())


def join(data):
    accidents = {row["accident"]: row for row in table(data / "accidents.csv")}
    joined = (accidents[row["accident"]] | row for row in table(data / "casualties.csv"))
    return sorted((row["accident"], "{date},{speed_limit},{severity},{age}".format(**row)) for row in joined)


def broadcasting(data):
    total = sum(len(words) for _, words in sentences(data))
    return [(word, f"{100 * count / total:.3f}") for word, count in word_count(data)]


def movie_ratings(data):
    ratings = defaultdict(list)
    for movie, _, rating, _ in rows(data):
        ratings[movie].append(Fraction(rating))
    bins = Counter(math.floor(2 * sum(each) / len(each)) for each in ratings.values())
    return [(halves / 2, bins[halves]) for halves in sorted(bins)]


def road_accidents(data, vehicle_type=8):
    wanted = {row["accident"] for row in table(data / "vehicles.csv") if int(row["type"]) == vehicle_type}
    days = Counter(int(row["weekday"]) for row in table(data / "accidents.csv") if row["accident"] in wanted)
    return [(["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][day - 1], days[day]) for day in sorted(days)]


def network(data):
    graph = networkx.read_edgelist(data, delimiter="\t")
    graph.remove_edges_from(list(networkx.selfloop_edges(graph)))
    return graph


def mean_degree(data):
    graph = network(data)
    return [("mean degree", f"{2 * graph.number_of_edges() / len(graph):.5f}")]


def clustering(data):
    return [("mean clustering", f"{networkx.average_clustering(network(data)):.6f}")]


def songs_by_genre(data, genre="jazz"):
    names = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]
    artists = {artist for _, artist, term in rows(data / "terms.tsv") if term == genre}
    keys = [key for _, _, artist, _, key, _ in rows(data / "metadata.tsv") if artist in artists and key]
    return commonest_first(Counter(names[int(key)] for key in keys))


def true_ranks(data, damping=0.85):
    # The public `pagerank` needs SciPy. This is NetworkX's own form of it in plain Python.
    pagerank = networkx.algorithms.link_analysis.pagerank_alg._pagerank_python
    graph = networkx.read_edgelist(data, delimiter="\t", create_using=networkx.DiGraph)
    return pagerank(graph, alpha=damping, tol=1e-11, max_iter=1000)


ANSWERS = {
    "word-count": word_count,
    "order-by-frequency": order_by_frequency,
    "combining": word_count,
    "pairs": pairs,
    "stripes": stripes,
    "inverted-index": inverted_index,
    "concordance": concordance,
    "secondary-sort": secondary_sort,
    "join": join,
    "broadcasting": broadcasting,
    "movie-ratings": movie_ratings,
    "road-accidents": road_accidents,
    "mean-degree": mean_degree,
    "clustering": clustering,
    "songs-by-genre": songs_by_genre,
}


def as_text(answer):
    return [(str(key), str(value)) for key, value in answer]


def exported(name, tmp_path):
    """The pipeline's file, and its sample."""
    (sample,) = samples_of(entry := entry_named(name))
    return export(entry, tmp_path / name), tmp_path / name / f"sample-{sample}"


def shuffle_lines(data):
    for file in data.iterdir() if data.is_dir() else [data]:
        lines = file.read_text().splitlines(keepends=True)
        header = 1 if file.suffix == ".csv" else 0
        file.write_text("".join(lines[:header] + random.Random(1).sample(lines[header:], len(lines) - header)))


def with_many_tasks(file):
    pipeline = load_pipeline(file, Limits())
    steps = tuple(dataclasses.replace(step, maps=3, reduces=2) for step in pipeline.steps)
    file.write_text(files.dump(dataclasses.replace(pipeline, steps=steps)))


def assert_ranks(result, expected):
    ranks = {page: float(rank) for page, rank in result}
    assert ranks == pytest.approx(expected, rel=1e-3)  # they are printed to four figures
    assert list(ranks.values()) == sorted(ranks.values(), reverse=True)
    assert len(result) == len(expected)


def test_every_folder_is_an_entry_and_has_a_test():
    assert {entry.id for entry in entries()} == {*ANSWERS, "pagerank"} == {each.name for each in FOLDER.iterdir()}


def test_an_unknown_entry_is_refused():
    with pytest.raises(InputError, match=r'no example named "\.\./pairs"\. Choose from: word-count'):
        entry_named("../pairs")


@pytest.mark.parametrize("entry", entries(), ids=lambda entry: entry.id)
def test_an_entry_is_whole_and_fits_the_editor(entry):
    entry.pipeline.check(Limits())
    assert all([entry.title, entry.summary, entry.about, entry.try_next, entry.task])
    assert all(path.startswith("/shared/sample-") for path in entry.pipeline.data_paths)
    code = "".join(step.mapper + (step.reducer or "") for step in entry.pipeline.steps)
    assert max(map(len, code.splitlines())) <= 60


@pytest.mark.parametrize("name", ANSWERS)
def test_an_entry_is_right_for_any_tasks_and_any_order_of_lines(name, tmp_path):
    file, data = exported(name, tmp_path)
    expected = as_text(ANSWERS[name](data))
    assert expected
    assert list(webmapreduce.run_pipeline(file)) == expected
    shuffle_lines(data)
    with_many_tasks(file)
    assert list(webmapreduce.run_pipeline(file)) == expected


def test_pagerank_agrees_with_networkx(tmp_path):
    file, data = exported("pagerank", tmp_path)
    assert_ranks(webmapreduce.run_pipeline(file), true_ranks(data))


def test_pagerank_repeats_exactly_for_any_tasks_and_any_order_of_lines(tmp_path):
    file, data = exported("pagerank", tmp_path)
    few_rounds = {"tolerance": 0.1}
    first = list(webmapreduce.run_pipeline(file, params=few_rounds))
    shuffle_lines(data)
    with_many_tasks(file)
    assert list(webmapreduce.run_pipeline(file, params=few_rounds)) == first != []


def test_pagerank_takes_repeated_links_loops_and_dead_ends(tmp_path):
    file, data = exported("pagerank", tmp_path)
    data.write_text("a b\t#c\na b\t#c\na b\tend\n#c\t#c\n#c\ta b\nstart\t#c\n")
    plain = tmp_path / "plain"  # NetworkX reads # as a comment
    plain.write_text(data.read_text().replace("#", "%"))
    expected = {page.replace("%", "#"): rank for page, rank in true_ranks(plain, damping=0.6).items()}
    assert_ranks(webmapreduce.run_pipeline(file, params={"damping": 0.6}), expected)


@pytest.mark.parametrize("name", ["mean-degree", "clustering"])
def test_the_social_studies_ignore_loops_and_friendships_listed_twice(name, tmp_path):
    file, data = exported(name, tmp_path)
    data.write_text("a\tb\nb\ta\nb\tc\nc\ta\nc\tc\n\nc\td e\n")
    assert list(webmapreduce.run_pipeline(file)) == ANSWERS[name](data)


@pytest.mark.parametrize(
    ("name", "params"),
    [("concordance", {"width": 1}), ("road-accidents", {"vehicle_type": 1}), ("songs-by-genre", {"genre": "hip hop"})],
)
def test_a_parameter_changes_the_question_on_other_data(name, params, tmp_path):
    file, _ = exported(name, tmp_path)
    write_sample(*samples_of(entry_named(name)), data := tmp_path / "other", 50_000, seed=7)
    expected = as_text(ANSWERS[name](data, **params))
    assert expected != as_text(ANSWERS[name](data))
    assert list(webmapreduce.run_pipeline(file, data, params=params)) == expected


def test_combining_emits_each_word_once_in_a_task(tmp_path):
    file, data = exported("combining", tmp_path)
    counts = dict(word_count(data))
    counters = webmapreduce.run_pipeline(file).counters
    assert counters == {"words read": sum(counts.values()), "pairs emitted": len(counts)}

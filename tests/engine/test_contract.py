"""The engine agrees with a plain model of the contract, for any input and any task counts."""

import random
import re
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import COUNT_MAPPER, COUNT_REDUCER
from webmapreduce.engines.splits import make_splits, mapper_blocks
from webmapreduce.model.job import InputFile, SortOrder
from webmapreduce.tasks import groups
from webmapreduce.tasks.order import to_fields, to_records
from webmapreduce.tasks.protocol import FrameReader, Garbled, Kind, Oversized

LIST_REDUCER = "def reducer(key, values): Wmr.emit(key, ascii(list(values)))"


def rank(key, order):
    number = order.numeric and re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", key)
    return (1, Fraction(key), key.encode()) if number else (0, 0, key.encode())


def model(files, order):
    found = {}
    for text in files:
        lines = re.split("\r\n|\r|\n", text.removeprefix("\ufeff"))
        for line in lines if lines[-1] else lines[:-1]:
            key, _, value = line.partition("\t")
            found.setdefault(key, []).append(value)
    keys = sorted(found, key=lambda key: rank(key, order), reverse=order.descending)
    return "".join(f"{key}\t{sorted(found[key], key=str.encode)!a}\n" for key in keys)


awkward = st.lists(st.sampled_from([*'\n\n\n\r\t\t\0\x01\x0b "\\,;0119-+.aé\ufeff\uffff😀', "e2x"]), max_size=40).map(
    "".join
)
numbers = st.from_regex(r"[+-]?[0159]{0,4}\.?[0159]{0,3}([eE][+-]?[0-9]{1,2})?", fullmatch=True)
keys = numbers | st.text("\0\x01\x08\x0b\x0c 01:;a~é", max_size=3)


@settings(max_examples=40)
@given(st.lists(awkward, max_size=3), st.sampled_from(SortOrder), st.integers(1, 6), st.integers(1, 4))
def test_any_job_matches_the_model(run_both, files, order, maps, reduces):
    data = {str(number): text for number, text in enumerate(files)}
    outcome = run_both(data, reducer=LIST_REDUCER, sort=order, maps=maps, reduces=reduces)
    assert outcome.output == model(files, order)
    assert len(outcome.parts) == reduces
    counters = outcome.result.counters
    assert counters.reduce_input_records == counters.map_output_records == counters.map_input_records
    assert counters.reduce_input_bytes == counters.map_output_bytes
    assert counters.reduce_input_groups == counters.reduce_output_records == outcome.output.count("\n")


@pytest.mark.parametrize("order", [SortOrder.ALPHABETIC, SortOrder.NUMERIC])
@pytest.mark.parametrize("kinds", [300, 10**9])
def test_a_job_large_enough_for_duckdb_matches_the_model(run, order, kinds):
    rng = random.Random(kinds)
    tails = ["", "\t", '\t"', "\t\0\t\\", "\x01", ".5\té"]
    text = "".join(f"{rng.randrange(kinds) - 100}{rng.choice(tails)}\n" for _ in range(320_000))
    text += "long\t" + "x" * 5_000_000 + "\nlong\t" + "y" * 1_500_000
    outcome = run(text, reducer=LIST_REDUCER, sort=order, maps=3, reduces=3)
    assert outcome.output == model([text], order)
    assert outcome.parts[0] and outcome.parts[-1]


@settings(max_examples=500)
@given(st.lists(st.tuples(keys, st.text("\0\t\x0b0;a", max_size=3)), min_size=1), st.sampled_from(SortOrder))
def test_shuffle_records_sort_as_bytes_and_come_back_whole(pairs, order):
    records = to_records("".join(f"{key}\r{value}\n" for key, value in pairs).encode(), order)
    fields = to_fields(b"".join(sorted(records.splitlines(keepends=True))), order).decode().split("\n")
    by_value = sorted(pairs, key=lambda pair: pair[1].encode())
    expected = sorted(by_value, key=lambda pair: rank(pair[0], order), reverse=order.descending)
    assert list(zip(fields[:-1:2], fields[1::2], strict=True)) == expected


def test_numeric_order_is_exact(run_both):
    huge = "9" * 5000
    ordered = ["", " 1", "1,000", "1_0", "inf", "٣", f"-1e{huge}", "-1e400", "-0.12", "-.1", "+0", "-0", "0e9"]
    ordered += [f"1e-{huge}", "1e-400", "5.", "9007199254740992", "9007199254740993", huge, f"1E{huge}"]
    output = run_both("\n".join(reversed(ordered)) + "\n", sort=SortOrder.NUMERIC).output
    assert output.split("\t\n")[:-1] == ordered


def test_the_reducers_output_stays_in_the_order_it_was_emitted(run_both):
    reducer = "def reducer(key, values): Wmr.emit(100 - int(key), key)"
    assert run_both("10\n2\n", reducer=reducer, sort=SortOrder.NUMERIC).output == "98\t2\n90\t10\n"


@given(st.text("\r\nab", max_size=30), st.integers(1, 12))
def test_splits_hold_each_line_once(tmp_path, text, count):
    (tmp_path / "f").write_bytes(text.encode())
    splits = make_splits([InputFile("f", str(tmp_path / "f"), len(text))] * 2, count)
    data = b"".join(block.data for split in splits for block in mapper_blocks(split, 100) if block.kind is Kind.RECORDS)
    assert data.decode().splitlines() == text.splitlines() * 2
    assert len(splits) <= count


@given(st.lists(st.tuples(st.sampled_from(["", "a", "ab", "b"]), st.integers(1, 9))), st.integers(1, 5))
def test_a_reducers_blocks_hold_whole_groups_or_pieces_of_one(monkeypatch, rows, step):
    monkeypatch.setattr(groups, "MOST_VALUES", 10)
    lines = [f"{key}\tv\t{count}\n".encode() for key, count in sorted(rows)]
    chunks = [b"".join(lines[start : start + step]) for start in range(0, len(lines), step)]
    calls, total = [], 0
    for block in groups.reducer_blocks(chunks, SortOrder.ALPHABETIC, counted=True):
        names = list(dict.fromkeys(block.data.decode().split("\n")[:-1:3]))
        assert block.volume.records <= 10 if block.kind is Kind.GROUPS else len(names) == 1
        calls += [] if block.kind is Kind.PIECE else names
        total += block.volume.records
    assert calls == sorted({key for key, _ in rows})
    assert total == sum(count for _, count in rows)


@given(st.lists(st.binary(max_size=20)), st.integers(1, 30))
def test_frames_are_read_however_the_pipe_cuts_them(payloads, step):
    stream = b"".join(b"pairs 7 %d\n%b" % (len(data), data) for data in payloads)
    reader = FrameReader(100)
    frames = [frame for start in range(0, len(stream), step) for frame in reader.feed(stream[start : start + step])]
    assert [frame.data for frame in frames] == payloads


@pytest.mark.parametrize("data", [b"x" * 64, b"done -1 0\n", b"pairs 1\n", b"pairs 1 999999999999\n"])
def test_nonsense_frames_are_refused(data):
    with pytest.raises((Garbled, Oversized)):
        list(FrameReader(100).feed(data))


def test_runs_repeat_exactly_even_with_state(run):
    mapper = """
        import time
        seen = 0
        def mapper(key, value):
            global seen
            seen += 1
            Wmr.emit(key, (seen, hash(key), list(set("abcdef")), time.tzname))
    """
    text = "".join(f"{n * 7919 % 5000}\n" for n in range(20_000))
    first, second = (run(text, mapper, maps=3, reduces=3) for _ in range(2))
    assert first.parts == second.parts
    assert "UTC" in first.output


def test_keys_spread_evenly_over_reduce_tasks(run):
    rng = random.Random(1)
    words = [rng.randbytes(3).hex() for _ in range(50_000)]
    outcome = run("\n".join(words), COUNT_MAPPER, COUNT_REDUCER, maps=2, reduces=4)
    assert outcome.output == "".join(f"{word}\t{count}\n" for word, count in sorted(Counter(words).items()))
    assert max(map(len, outcome.parts)) < 1.4 * min(map(len, outcome.parts))

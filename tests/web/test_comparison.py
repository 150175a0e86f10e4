import itertools
import random
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webmapreduce.engines.local import sort, spill
from webmapreduce.storage.disk import Disk
from webmapreduce.web.assignments.comparison import Difference, compare
from webmapreduce.web.assignments.matching import Line, Rules


def difference(expected, got, ignore_order=True, tolerance=None, relative=False, tick=lambda: None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, lines in (("expected", expected), ("got", got)):
            (folder / side).mkdir()
            for number, part in enumerate((lines[:1], lines[1:])):
                (folder / side / f"part-{number}").write_bytes("".join(f"{line}\n" for line in part).encode())
        rules = Rules(ignore_order, tolerance and Decimal(tolerance), relative)
        return compare(folder / "expected", folder / "got", rules, folder, Disk(folder, 0), tick)


def test_missing_extra_and_differing_lines():
    found = difference(["a\t1", "b\t2", "c\t3", "c\t3"], ["d\t4", "c\t3", "b\t5"])
    assert found == Difference(2, 1, 1, ["a\t1", "c\t3"], ["d\t4"], [("b\t2", "b\t5")])


def test_order():
    assert difference(["x\t0", "a\t1", "b\t2"], ["x\t0", "b\t2", "a\t1"]) is None
    assert difference(["x\t0", "a\t1", "b\t2"], ["x\t0", "b\t2", "a\t1"], False).misplaced == (2, "a\t1", "b\t2")


def test_empty_outputs():
    assert difference([], []) is None
    assert (difference(["\t"], []).missing, difference([], ["\t"]).extra) == (["\t"], ["\t"])


@pytest.mark.parametrize(
    ("expected", "got", "same"),
    [
        ("k\t1.0", "k\t1.1", True),  # which floats would put just outside
        ("k\t1.0", "k\t1.11", False),
        ("k\t3", "k\t3.0", True),
        ("k\t1e3", "k\t1000.05", True),
        ("k\t-0.0", "k\t0", True),
        ("k\t12:3.5 4:5.0", "k\t12:3.45 4:5", True),
        ("k\t(1.0, 2.0)", "k\t(1.0; 2.0)", False),
        ("k\t1.0 2.0", "k\t1.0", False),
        ("k\tnan", "k\tNaN", True),
        ("k\tnan", "k\t1", False),
        ("k\t1", "k\tnan", False),
        ("k\tinf", "k\tInfinity", True),
        ("k\tinf", "k\t-inf", False),
        ("k\tinf", "k\t1e999", False),
        ("k\t1", "k\t1e99999999999999999999", False),
        (f"k\t{10**40}", f"k\t{10**40 + 1}", False),
        ("k\tv1.0", "k\tv1.05", False),
        ("0.30\t1", "0.31\t1", True),
        ("07\t1", "7\t1", False),
        ("1.0\tb", "1\tb", True),
        ("1\tb", "1.0\tb", False),
        ("7:1.0\tb", "7:1\tb", True),
    ],
)
def test_tolerance(expected, got, same):
    assert (difference([expected], [got], False, "0.1") is None) == same
    assert (difference([expected, "z\t"], ["z\t", got], True, "0.1") is None) == same


@pytest.mark.parametrize("tolerance", ["0", "0.01"])
def test_the_expected_keys_decide_which_numbers_are_names(tolerance):
    assert difference(["0.5\ta", "1.0\tb"], ["1\tb", "0.5\ta"], tolerance=tolerance) is None
    assert difference(["0.5\ta", "1\tb"], ["1.0\tb", "0.5\ta"], tolerance=tolerance) is None
    assert difference(["mean 0.5", "page 1000"], ["mean 0.5", "page 1001"], True, tolerance, True).missing_count == 1


def test_a_relative_tolerance_does_not_blur_whole_numbers_in_keys():
    assert difference(["1000\t0.0010"], ["1000\t0.001009"], tolerance="0.01", relative=True) is None
    assert difference(["1000\t0.0010"], ["1000\t0.00102"], tolerance="0.01", relative=True).differing_count == 1
    assert difference(["1000\t5"], ["1001\t5"], tolerance="0.01", relative=True).missing_count == 1


lines = st.lists(st.tuples(st.sampled_from(["", "a", "a\x01", "1", "é"]), st.sampled_from(["", "1", "\x0b", "x\ty"])))


@given(lines, lines)
def test_repeated_lines_are_counted(expected, got):
    expected, got = (["\t".join(pair) for pair in side] for side in (expected, got))
    found = difference(expected, got) or Difference()
    assert found.missing_count + found.differing_count == (Counter(expected) - Counter(got)).total()
    assert found.extra_count + found.differing_count == (Counter(got) - Counter(expected)).total()


points = st.lists(st.tuples(st.integers(-2, 2), st.integers(9, 12)), min_size=4, max_size=4)


@given(points, st.lists(st.tuples(st.integers(-2, 2), st.integers(-1, 1)), min_size=4, max_size=4))
def test_a_pairing_within_the_tolerance_is_found_if_there_is_one(expected, shifts):
    got = [(x + dx, y + dy) for (x, y), (dx, dy) in zip(expected, shifts, strict=True)]
    possible = any(
        all(abs(a - c) <= 1 and abs(b - d) <= 1 for (a, b), (c, d) in zip(expected, order, strict=True))
        for order in itertools.permutations(got)
    )
    assert (
        difference(*([f"k\t{x} {y}" for x, y in side] for side in (expected, got)), tolerance="1") is None
    ) == possible


def test_outputs_that_are_sorted_on_disk(monkeypatch):
    monkeypatch.setattr(spill, "SPILL_BYTES", 100_000)
    monkeypatch.setattr(sort, "BATCH_BYTES", 300_000)
    expected = [f"k{n % 3}\t{n / 100 - 30}" for n in range(6000)]
    got = random.Random(1).sample([f"k{n % 3}\t{n / 100 - 29.95}" for n in range(6000)], 6000)
    assert difference(expected, got, tolerance="0.051") is None
    found = difference(expected, [*got[1:], *(f"z{n}\t1" for n in range(50))], tolerance="0.051")
    assert (found.missing_count, found.extra_count, len(found.extra)) == (1, 50, 20)


def test_pairing_does_not_parse_a_line_for_each_pair_and_can_be_stopped():
    expected, got = ([f"k\t{number} {side}" for number in range(50)] for side in (1, 2))
    with mock.patch.object(Line, "of", wraps=Line.of) as parse:
        assert difference(expected, got, tolerance="0.1", tick=(tick := mock.Mock())).differing_count == 50
    assert parse.call_count < 3 * 100 and tick.call_count >= 50

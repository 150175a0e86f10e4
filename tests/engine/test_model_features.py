"""Combiners, counters, timers and the push reducer."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import COPY_REDUCER, COUNT_MAPPER, COUNT_REDUCER
from webmapreduce.model.job import SortOrder
from webmapreduce.tasks import combine

PUSH_REDUCER = """
class Reducer:
    def start(self, key):
        return ""
    def next(self, key, value, state):
        return state + str(1 / int(value))
    def complete(self, key, state):
        Wmr.emit(key, state)
"""


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["1", "01", "-2", "a", "a\x01", "é"])), st.sampled_from(SortOrder), st.booleans())
def test_a_combiner_never_changes_a_sum(run, monkeypatch, words, order, test):
    monkeypatch.setattr(combine, "STEP_BYTES", 9)
    monkeypatch.setattr(combine, "BATCH_DISTINCT_PAIRS", 3)
    outcome = run("\n".join(words), COUNT_MAPPER, COUNT_REDUCER, combiner=COUNT_REDUCER, sort=order, test=test, maps=2)
    assert sorted(outcome.output.split("\n")[:-1]) == sorted(f"{word}\t{n}" for word, n in Counter(words).items())
    assert outcome.result.counters.combine_output_records == outcome.result.counters.reduce_input_records


def test_only_what_the_combiner_leaves_counts_as_intermediate_data(run):
    limits = {"intermediate_bytes": 100}
    assert run("w\n" * 999, COUNT_MAPPER, COUNT_REDUCER, combiner=COUNT_REDUCER, limits=limits).output == "w\t999\n"
    assert "combiner emitted more" in run("w\n" * 999, COUNT_MAPPER, combiner=COPY_REDUCER, limits=limits).error


@pytest.mark.parametrize(
    ("combiner", "says"),
    [
        ("def reducer(key, values):\n    1 / 0", 'at line 2: 1 / 0\n  while handling the key "k"'),
        ("def reducer(key, values): Wmr.emit('a\\tb', 1)", "a tab in its key"),
        ("def reducer(key, values) pass", "SyntaxError"),
    ],
)
def test_a_combiners_fault_is_named_as_its_own(run, combiner, says):
    error = run("k", combiner=combiner).error
    assert error.startswith("The combiner ")
    assert says in error


def test_a_combiner_that_emits_nothing_is_named(run):
    assert "the combiner emitted nothing" in run("k", combiner="def reducer(key, values): pass").result.notes[0]


def test_counters_and_timers_are_summed_over_tasks(run):
    mapper = """
        import time
        def mapper(key, value):
            Wmr.count("lines"); Wmr.count("two\\nlines", -int(key))
            with Wmr.timer("nap"):
                time.sleep(0.01)
    """
    measures = run("1\n2\n3\n4\n", mapper, maps=4).result.measures
    assert measures.counters == {"lines": 4, "two lines": -10}
    assert measures.timers["nap"].count == 4
    assert measures.timers["nap"].mean == measures.timers["nap"].seconds / 4 >= 0.01


def test_the_limit_on_counters_is_for_the_whole_job(run):
    assert "limit of 3" in run("a\nb\nc\nd\n", "def mapper(k, v): Wmr.count(k)", maps=4, limits={"counters": 3}).error
    assert "whole number" in run("a", "def mapper(k, v): Wmr.count(k, '1')").error


def test_the_push_reducer(run):
    assert run("a\t1\na\t2\nb\t4\n", reducer=PUSH_REDUCER).output == "a\t1.00.5\nb\t0.25\n"
    assert "at line 6" in run("a\t0", reducer=PUSH_REDUCER).error


def test_a_tests_mapper_and_combiner_each_have_the_whole_limit_on_emitting(run):
    limits = {"test_emit_bytes": 500}
    assert run("k\tv\n" * 100, combiner=COPY_REDUCER, test=True, limits=limits).output == "k\tv\n" * 100

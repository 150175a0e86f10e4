"""One suite for every language.

Each has three programs in programs/ID/. Its mapper and reducer act on the key as those of python3 do, so that one
build serves every case. RAISES marks the line that fails; a language with no exceptions has no mark, and crashes.
In broken.txt, a mapper that does not compile, BROKEN marks the line.
"""

import dataclasses
import re
from pathlib import Path

import pytest

from tests.support import catalogue, need
from webmapreduce.model.job import Role, SortOrder
from webmapreduce.model.report import Phase
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.kernel import landlock_abi

PROGRAMS = Path(__file__).with_name("programs")


@dataclasses.dataclass
class Subject:
    language: str
    runner: object

    def source(self, name):
        return next((PROGRAMS / self.language).glob(f"{name}.*")).read_text(encoding="utf-8")

    def line_of(self, name, mark):
        return next((n for n, line in enumerate(self.source(name).splitlines(), 1) if mark in line), None)

    def __call__(self, data, mapper=None, **options):
        return self.runner(data, mapper or self.source("mapper"), self.source("reducer"), **options)


@pytest.fixture(params=catalogue().ids)
def job(request, run_in):
    return Subject(request.param, run_in(request.param))


def test_the_starter_counts_words_and_there_is_a_reference(job):
    language = catalogue().named(job.language)
    starters = language.starter(Role.MAPPER), language.starter(Role.REDUCER)
    assert job.runner("to be  or\n\n not to be é \n", *starters).output == "be\t2\nnot\t1\nor\t1\nto\t2\né\t1\n"
    assert "mapper" in language.reference().lower()


@pytest.mark.parametrize("test", [False, True])
def test_records_pass_through_whole_and_in_order(job, test):
    pairs = [("", ""), ("", "v"), (" k ", " v\t\tw\t"), ('"q', "\\N\\"), ("a", "1"), ("a", "1"), ("a", "2")]
    pairs += [("a\x01", "\x0b\f\x1c\x85\u2028"), ("solo", ""), ("é", "ß"), ("\ufeff", "\uffff"), ("😀", "日本")]
    text = "".join(f"{key}\t{value}\r\n" if value else f"{key}\n" for key, value in reversed(pairs))
    assert job(text, test=test).output == "".join(f"{key}\t{value}\n" for key, value in pairs)


def test_numeric_order_many_blocks_and_several_tasks(job):
    text = "".join(f"{n * 7919 % 60_000}\t{n % 3}\n" for n in range(60_000))
    outcome = job(text, sort=SortOrder.NUMERIC, maps=2, reduces=2)
    assert outcome.output == "".join(sorted(text.splitlines(keepends=True), key=lambda line: int(line.split()[0])))
    assert outcome.result.counters.reduce_input_groups == 60_000


def test_a_value_of_10_mb(job):
    text = "big\t" + "é" * 5_000_000 + "\nsmall\tv\n"
    assert job(text).output == text


@pytest.mark.parametrize("size", [3, 40_000], ids=["small groups", "groups in pieces"])
def test_a_reducer_may_read_all_values_or_one_or_none(job, size):
    keys = ("none1", "none2", "one1", "one2", "size", "sum")
    outcome = job("".join(f"{key}\t{number:05}\n" for key in keys for number in range(size)), test=size == 3)
    answers = ("called", "called", "00000", "00000", size, sum(range(size)))
    assert outcome.output == "".join(f"{key}\t{answer}\n" for key, answer in zip(keys, answers, strict=True))
    assert outcome.result.counters.reduce_input_groups == 6


def test_millions_of_equal_values(job):
    assert job("!repeat\t1500000\n!words\tsum sum sum\nz\n").output == "size\t1500000\nsum\t3\nz\t\n"


def test_an_empty_input(job):
    assert job("").output == ""


def test_printing_goes_to_the_log(job):
    outcome = job("!print\tpairs 1 4 é\nk\tv\n")
    assert outcome.output == "k\tv\n"
    assert sorted(outcome.log.splitlines()) == ["err", "out pairs 1 4 é"]


def test_counters_hooks_and_the_trace(job):
    outcome = job("!hooks\n!count\tpéars\n!words\ta b\n!count\tpéars\n", test=True)
    assert outcome.output == "a\t1\nb\t1\ngroups\t3\n"
    assert outcome.result.measures.counters == {"tasks begun": 1, "péars": 4, "records seen": 4}
    assert outcome.result.traces[Phase.MAP].marks == [0, 0, 0, 2, 2]
    assert outcome.result.traces[Phase.REDUCE].marks == [0, 1, 2, 2]


def test_parameters_side_files_and_the_source_name(job):
    data = {
        "a.txt": "!source\n!param\tmin.len-2\n!param\tempty\n!param\tabsent\n",
        "sub/é 😀.txt": "!file\tstop-words.txt\n!source\n",
    }
    params = {"min.len-2": " é=日本 😀", "empty": ""}
    outcome = job(data, params=params, files={"stop-words.txt": "ß\t日本 😀\r\nsecond\n"}, maps=1)
    assert outcome.output.splitlines() == [
        "absent\tnone",
        "empty\t",
        "min.len-2\t é=日本 😀",
        "source\ta.txt",
        "source\té 😀.txt",
        "stop-words.txt\tß\t日本 😀",
    ]
    error = job("k\n!file\tlost.txt\n", params={"lost.txt": "a parameter"}, test=True).error
    assert re.search(r"no side file named .lost\.txt", error)
    assert "line 2 of in/data.txt" in error


def test_a_combiner(job):
    text = "!words\tsum1 sum2 sum1\n" * 1000
    outcome = job(text, combiner=job.source("reducer"), maps=2)
    assert outcome.output == "sum1\t2000\nsum2\t1000\n"
    counters = outcome.result.counters
    assert (counters.combine_input_records, counters.combine_output_records, counters.reduce_input_records) == (
        3000,
        4,
        4,
    )
    assert outcome.result.measures.counters == {"tasks begun": 2}
    assert 'combiner emitted the key "other"' in job("stray\tv", combiner=job.source("reducer")).error


@pytest.mark.parametrize(
    ("role", "key", "record"),
    [("mapper", "!raise", 'line 3 of in/data.txt: "!raise\\tv"'), ("reducer", "raise", 'key "raise"')],
)
def test_an_error_names_the_program_the_line_and_the_record(job, role, key, record):
    outcome = job(f"!print\tbefore\na\tv\n{key}\tv\nz\tv\n", test=True)
    failure = outcome.result.failure
    assert (failure.program, failure.record[-len(record) :]) == (role, record)
    assert "out before" in outcome.log
    if line := job.line_of(role, "RAISES"):
        assert "boom" in failure.message
        assert failure.lines[0].number == line
    else:
        assert "SIGSEGV" in failure.message


@pytest.mark.parametrize("test", [False, True])
def test_source_that_does_not_compile_names_its_line_however_it_was_saved(job, test):
    failure = job("k", "\ufeff" + job.source("broken").replace("\n", "\r\n"), test=test).result.failure
    assert (failure.program, failure.lines[0].number) == ("mapper", job.line_of("broken", "BROKEN"))
    assert "wmr-" not in failure.message, "it shows a scratch path"


def test_a_reducer_given_as_the_mapper_is_explained(job):
    failure = job("k", job.source("reducer"), test=True).result.failure
    assert failure.program == "mapper"
    assert "map" in (failure.message + failure.hint).lower().removeprefix("the mapper")


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("!exit", "exit"),
        ("!break", 'line break in it: key "k", value "up\\ndown"'),
        ("!tab", 'tab in its key: key "a\\tb", value "v"'),
        ("!spin", "2 seconds of CPU time"),
        ("!sleep", "4 seconds by the clock"),
        ("!hog", "more memory than the limit of 400 MiB"),
        ("!wide\t9000000", "more than the limit of 8 MiB on one line"),
    ],
)
def test_a_broken_rule_or_a_limit_names_the_record(job, command, says):
    need(landlock_abi(), "a kernel with Landlock")
    limits = {"task_memory_bytes": 400 * MIB, "line_bytes": 8 * MIB}
    limits |= {"stall_seconds": 2, "clock_factor": 2 if command == "!sleep" else 9} if "second" in says else {}
    error = job(f"a\tv\n{command}\nz\tv\n", limits=limits).error
    assert says in error
    assert "line 2 of in/data.txt" in error


def test_the_limits_on_emitting_printing_and_counting(job):
    assert "test job's limit of 1 MiB" in job("!flood", test=True, limits={"test_emit_bytes": MIB}).error
    assert "limit of 100" in job("".join(f"!count\t{n}\n" for n in range(100))).error
    outcome = job("!shout", test=True, limits={"test_seconds": 2, "clock_factor": 60, "task_log_bytes": 1024})
    assert "CPU time" in outcome.error
    assert outcome.log.endswith("limited to 1 KiB]\n")


def test_a_slow_program_that_keeps_reading_is_not_stopped(job):
    assert job("!busy\t100\n" * 30 + "k\tv\n", limits={"stall_seconds": 2}).output == "k\tv\n"


FIRST_HALF = {
    "java": "class Mapper { void map(String key, String value) { Wmr.emit(key.substring(0, 1), key); } }",
    "javascript": "function mapper(key, value) { Wmr.emit(key[0], key); }",
    "csharp": "namespace WMR { class Mapper { void map(string k, string v) { Wmr.emit(k.Substring(0, 1), k); } } }",
    "c": '#include "wmr.h"\nvoid mapper(char *key, char *v) { char half[2] = {key[0], 0}; wmr_emit(half, key); }',
}


@pytest.mark.parametrize("language", FIRST_HALF)
def test_half_of_a_character_is_refused_and_not_replaced(run_in, language):
    error = Subject(language, run_in(language))("a\n😀\n", FIRST_HALF[language]).error
    assert "invalid UTF-8" in error
    assert 'value "😀"' in error
    assert "line 2 of in/data.txt" in error

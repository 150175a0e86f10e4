"""Python programs, as courses write them."""

import pytest

from tests.support import COUNT_MAPPER, COUNT_REDUCER, catalogue
from webmapreduce.model.job import Role
from webmapreduce.model.report import Counters, Phase

USES_OF_VALUES = {
    "len(values), values[0], values[-1], values[1:]": "(3, 'a', 'c', ['b', 'c'])",
    "list(values), list(values), len(values)": "(['a', 'b', 'c'], ['a', 'b', 'c'], 3)",
    "next(values), list(values), list(values)": "('a', ['b', 'c'], ['a', 'b', 'c'])",
    "next(iter(values)), next(iter(values))": "('a', 'b')",
    "[next(values) for _ in 'abc'], list(values)": "(['a', 'b', 'c'], [])",
    "list(values), next(values, 'end'), next(values, 'end')": "(['a', 'b', 'c'], 'end', 'end')",
    "'b' in values, values == ['a', 'b', 'c'], ['z'] + values": "(True, True, ['z', 'a', 'b', 'c'])",
    "values.sort(reverse=True), '-'.join(values), values.count('a')": "(None, 'c-b-a', 1)",
    "values": "['a', 'b', 'c']",
}


@pytest.mark.parametrize("use", USES_OF_VALUES)
def test_values_are_a_sorted_list_and_an_iterator(run_both, use):
    reducer = f"def reducer(key, values): Wmr.emit(key, ({use}))"
    assert run_both("k\tc\nk\ta\nk\tb\n", reducer=reducer).output == f"k\t{USES_OF_VALUES[use]}\n"


def test_values_on_disk_behave_the_same(run):
    mapper = """
        def mapper(key, value):
            for number in range(len(USES)):
                Wmr.emit(number, key * 7_000_000)
    """
    reducer = """
        def reducer(key, values):
            assert not isinstance(values, list)
            a, b, c = (letter * 7_000_000 for letter in "abc")
            use = USES[int(key)].replace("'a'", "a").replace("'b'", "b").replace("'c'", "c")
            shown = str(eval(use, locals()))
            Wmr.emit(key, shown.replace(a, "a").replace(b, "b").replace(c, "c"))
    """
    uses = f"\n        USES = {list(USES_OF_VALUES)}"
    lines = run("c\na\nb\n", uses + mapper, uses + reducer).output.splitlines()
    assert [line.partition("\t")[2] for line in lines] == list(USES_OF_VALUES.values())


@pytest.mark.parametrize("value", ["'same'", "f'{n:030}'"])
def test_a_group_larger_than_memory_streams_but_is_no_list(run, value):
    count = 12_000_000 if value == "'same'" else 1_500_000
    mapper = f"def mapper(key, value):\n for n in range({count}): Wmr.emit('hot', {value})"
    limits = {"task_memory_bytes": 80 << 20}
    reducer = "def reducer(key, values): Wmr.emit(sum(1 for _ in values), len(values))"
    assert run("x", mapper, reducer, limits=limits).output == f"{count}\t{count}\n"
    error = run("x", mapper, "def reducer(key, values): Wmr.emit(key, values[0])", limits=limits).error
    assert "reducer needed more memory than the limit of 80 MiB" in error
    assert 'the key "hot"' in error
    assert "not make a list" in error


def test_the_reducer_is_called_once_a_key_however_little_it_reads(run_both):
    reducer = "def reducer(key, values): Wmr.emit(key, 'called')"
    assert run_both("x\t1\nx\t2\ny\t1\n" * 4, reducer=reducer).output == "x\tcalled\ny\tcalled\n"


def test_emit_applies_str_at_once(run_both):
    mapper = """
        from wmr.common import Wmr
        def mapper(line, rest):
            items = []
            Wmr.emit((1, "a"), items)
            items.append(sys.version_info[0])
            Wmr.emit(None, items)
            Wmr.emit("", 0.5)
    """
    assert run_both("x", mapper).output == "\t0.5\n(1, 'a')\t[]\nNone\t[3]\n"


def test_one_file_serves_as_both_and_its_main_block_does_not_run(run):
    source = COUNT_MAPPER + COUNT_REDUCER + "if __name__ == '__main__':\n    raise SystemExit\n"
    assert run("b a b", source, source).output == "a\t1\nb\t2\n"


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_source_as_editors_save_it(run_both, end):
    mapper = end.join(["\ufeff# größe", "def mapper(k, v):", "\tWmr.emit('é', 1 / int(k))"])
    assert run_both("4", mapper).output == "é\t0.25\n"
    assert "at line 3: Wmr.emit('é', 1 / int(k))\n" in run_both("0", mapper).error


def test_the_standard_library_works(run):
    mapper = """
        import collections, csv, dataclasses, datetime, decimal, hashlib, json, math, random, re, statistics, zlib
        @dataclasses.dataclass
        class Row:
            day: datetime.date
        def mapper(key, value):
            day, text = next(csv.reader([key]))
            row = Row(datetime.datetime.strptime(day, "%Y-%m-%d").date())
            Wmr.emit(row.day.strftime("%A"), json.dumps([text, hashlib.sha256(b"").hexdigest()[:4]]))
    """
    assert run('2024-02-29,"a,b"', mapper).output == 'Thursday\t["a,b", "e3b0"]\n'


def test_printing_goes_to_the_log_and_is_cut_with_a_mark(run_both):
    mapper = """
        import os
        def mapper(key, value):
            print("printed", key)
            os.write(1, b"pairs 1 4\\nx\\ry\\ndone 1 0\\n")
            sys.stderr.write("!" * 500_000)
            Wmr.emit(key, value)
    """
    reducer = "def reducer(key, values): print('no line end', end=''); Wmr.emit(key, len(values))"
    outcome = run_both("k", mapper, reducer, limits={"task_log_bytes": 2048})
    assert outcome.output == "k\t1\n"
    assert outcome.log.startswith("printed k\npairs 1 4")
    assert outcome.log.endswith("!\n[cut here: a task's log is limited to 2 KiB]\nno line end")
    assert len(outcome.log) < 2200


@pytest.mark.parametrize(
    ("data", "programs", "reason"),
    [
        ("", {}, "the input is empty"),
        ({"_hidden": "x"}, {}, "start with . or _ are skipped"),
        ("x", {"mapper": "def mapper(k, v): pass"}, "the mapper emitted nothing"),
        ("x", {"mapper": "def mapper(k, v): print(k, 1)"}, "goes only to the log"),
        ("x", {"mapper": "def mapper(k, v):\n for w in v.split(): Wmr.emit(w, 1)"}, "arrives whole as the key"),
        ("x", {"reducer": "def reducer(k, v): return k, 1"}, "the reducer emitted nothing. What a function returns"),
    ],
)
def test_an_empty_output_is_a_success_with_a_reason(run_both, data, programs, reason):
    outcome = run_both(data, **programs)
    assert outcome.output == ""
    assert reason in outcome.result.notes[0]


def test_counters_and_task_times(run_both):
    starters = (catalogue().named("python3").starter(role) for role in (Role.MAPPER, Role.REDUCER))
    result = run_both("to be or\nnot to be\n", *starters).result
    assert result.counters == Counters(2, 19, 6, 31, 6, 31, 4, 21, 4)
    assert all(0 < task.started < task.ended <= result.seconds and task.cpu_seconds for task in result.tasks)


def test_a_test_job_traces_each_call(run):
    traces = run("a b\n\nb\n", COUNT_MAPPER, COUNT_REDUCER, test=True, maps=9, reduces=9).result.traces
    assert b"".join(traces[Phase.MAP].output) == b"a\r1\nb\r1\nb\r1\n"
    assert traces[Phase.MAP].marks == [0, 2, 2, 3]
    assert traces[Phase.REDUCE].marks == [0, 1, 2]


@pytest.mark.parametrize(("first", "noted"), [("any(values)", True), ("next(values)", False), ("list(values)", False)])
def test_a_loop_that_resumes_another_is_noted_once_in_the_log(run, first, noted):
    reducer = f"def reducer(key, values): {first}; Wmr.emit(key, len(list(values)))"
    assert run("a\t1\na\t2\nb\t3\n", reducer=reducer).log.count("values = list(values)") == noted

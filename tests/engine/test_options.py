"""A job's options: headers, descending orders, no reducer, parameters and side files."""

import codecs
import gzip

import pytest

from tests.support import COPY_MAPPER, COPY_REDUCER, COUNT_MAPPER, COUNT_REDUCER, need
from webmapreduce.model.job import JobSpec, SortOrder
from webmapreduce.sandbox.kernel import landlock_abi
from webmapreduce.storage.listing import list_files

NUMBER_MAPPER = "def mapper(key, value): Wmr.emit(int(key), value)"
SIDE_MAPPER = "def mapper(key, value): Wmr.emit(key, ascii(open(Wmr.file(key), newline='').read()))"
FORMS = {
    "plain": ("data.csv", str.encode),
    "gzip": ("data.csv.gz", lambda text: gzip.compress(text.encode())),
    "BOM": ("data.csv", lambda text: codecs.BOM_UTF8 + text.encode()),
    "CRLF": ("data.csv", lambda text: text.replace("\n", "\r\n").encode()),
    "CR": ("data.csv", lambda text: text.replace("\n", "\r").encode()),
    "UTF-16": ("data.csv", lambda text: text.encode("utf-16")),
}


def lines(items):
    return "".join(f"{item}\n" for item in items)


def keys_of(outcome):
    return [line.partition("\t")[0] for line in outcome.output.splitlines()]


@pytest.mark.parametrize("maps", [1, 7])
def test_each_file_loses_its_header_and_nothing_else(run_both, maps):
    data = {"a": "id\n1\nid\n2\n", "b": "a header that is longer than any task's share\n3\n4", "c": "\n5\n"}
    outcome = run_both(data, header=True, maps=maps)
    assert keys_of(outcome) == ["1", "2", "3", "4", "5", "id"]
    assert outcome.result.counters.map_input_records == 6


@pytest.mark.parametrize("test", [False, True])
def test_a_file_may_hold_only_its_header(run, test):
    data = {"a": "id\n", "b": "id", "c": "", "d": codecs.BOM_UTF8, "e.gz": gzip.compress(b"id")}
    outcome = run(data, header=True, test=test)
    assert outcome.output == ""
    assert "because the input is empty" in str(outcome.result.notes)
    assert run(data | {"f": "id\n1\n"}, header=True, test=test).output == "1\t\n"


@pytest.mark.parametrize("options", [{"maps": 3}, {"test": True}], ids=["tasks", "test"])
@pytest.mark.parametrize("form", FORMS)
def test_a_header_is_skipped_however_the_file_was_saved(run, form, options):
    name, encode = FORMS[form]
    outcome = run({name: encode(lines(["é,id", *range(10, 40)]))}, header=True, **options)
    assert keys_of(outcome) == [str(number) for number in range(10, 40)]


def test_a_sample_skips_the_header_of_each_file(run):
    data = {name: lines(["id", *(f"{name}{number:04}" for number in range(1000))]) for name in "ab"}
    keys = keys_of(run(data, header=True, test=True, limits={"test_input_bytes": 1024}))
    assert 0 < len(keys) < 200
    assert {"a0000", "b0000"} <= set(keys)
    assert "id" not in keys


@pytest.mark.parametrize("options", [{"maps": 3}, {"test": True}], ids=["tasks", "test"])
@pytest.mark.parametrize(("form", "line"), [("plain", 2), ("BOM", 5), ("CRLF", 30), ("gzip", 30)])
def test_the_line_number_in_an_error_counts_the_header(run, form, line, options):
    name, encode = FORMS[form]
    text = lines(["id", *("bad" if number == line else number for number in range(2, 32))])
    assert f'line {line} of in/{name}: "bad"' in run({name: encode(text)}, NUMBER_MAPPER, header=True, **options).error


@pytest.mark.parametrize(
    ("sort", "keys"),
    [
        (SortOrder.ALPHABETIC_DESCENDING, ["😀", "\uffff", "é", "b", "ab", "a b", "a\x01", "a", "B", "9", "10", ""]),
        (SortOrder.NUMERIC_DESCENDING, ["1e3", "100", "10", "9", "0.5", "0", "-0.25", "-2", "-10"]),
    ],
)
def test_keys_descend_across_parts_and_values_still_ascend(run_both, sort, keys):
    data = lines(f"{key}\t{value}" for value in "21" for key in keys[1::2] + keys[::2])
    assert run_both(data, sort=sort).output == lines(f"{key}\t{value}" for key in keys for value in "12")


@pytest.mark.parametrize(
    ("sort", "output"),
    [(SortOrder.ALPHABETIC_DESCENDING, "9\t2\n2\t1\n10\t3\n"), (SortOrder.NUMERIC_DESCENDING, "10\t3\n9\t2\n2\t1\n")],
)
def test_a_combiner_works_in_a_descending_order(run, sort, output):
    assert (
        run("10 9 10\n2 9 10\n", COUNT_MAPPER, COUNT_REDUCER, combiner=COUNT_REDUCER, sort=sort, maps=2).output
        == output
    )


def test_with_no_reducer_each_map_task_writes_a_part_in_input_order(run, tmp_path):
    text = lines(f"{number * 7 % 12:02}\tv" for number in range(12))
    (tmp_path / "data").write_text(text)
    job = JobSpec("python3", COPY_MAPPER, None, tuple(list_files(tmp_path / "data", "data")), maps=3, reduces=2)
    result = run.engine(tmp_path).run(job, tmp_path / "out", lambda _: None)
    names = ["_SUCCESS", "part-m-00000", "part-m-00001", "part-m-00002"]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == names
    assert "".join((tmp_path / "out" / name).read_text() for name in names[1:]) == text
    assert (result.output.records, result.counters.reduce_input_records) == (12, 0)


@pytest.mark.parametrize("test", [False, True])
def test_with_no_reducer_the_order_does_not_apply(run, test):
    outcome = run({"a": "id\nz\nb\n", "b": "id\nz\ty\n"}, reducer=None, sort=SortOrder.NUMERIC, header=True, test=test)
    assert outcome.output == "z\t\nb\t\nz\ty\n"


def test_with_no_reducer_an_empty_output_is_explained(run):
    outcome = run("k\n", "def mapper(key, value): print(key)", None)
    assert outcome.output == ""
    assert "because the mapper emitted nothing" in str(outcome.result.notes)
    assert "because the input is empty" in str(run("", reducer=None).result.notes)


def test_with_no_reducer_a_combiner_is_refused(run):
    assert "no reducer can have no combiner" in run("k\n", reducer=None, combiner=COPY_REDUCER).error


@pytest.mark.parametrize("name", ["", "a b", "a=b", "-a", ".a", "a/b", "é", "a\n", "a\0", "a" * 65])
def test_a_bad_name_of_a_parameter_is_refused(run, name):
    assert "cannot be the name of a parameter" in run("k\n", params={name: "v"}).error


def test_a_bad_name_of_a_side_file_is_refused(run):
    assert '"a=b" cannot be the name of a side file' in run("k\n", files={"a=b": "v"}).error


@pytest.mark.parametrize("value", ["a\nb", "a\r", "\0", "\udc80", "a" * 4001], ids=["LF", "CR", "NUL", "half", "long"])
def test_a_bad_value_of_a_parameter_is_refused(run, value):
    assert "The parameter top must be one line of text" in run("k\n", params={"top": value}).error


def test_the_most_and_longest_parameters_arrive_whole(run):
    params = {f"{number:064}": "😀" * 4000 for number in range(50)}
    mapper = "def mapper(key, value): Wmr.emit(key, Wmr.param(key))"
    assert run(lines(params), mapper, params=params).output == lines(map("\t".join, params.items()))
    assert "at most 50 parameters" in run("k\n", params=params | {"more": ""}).error


def test_a_parameter_is_not_expanded_and_a_missing_one_is_named(run):
    mapper = "def mapper(key, value): Wmr.emit(key, Wmr.param(key))"
    value = "{role} {here} $HOME %s \\n '\""
    assert run("PATH\n", mapper, params={"PATH": value}).output == f"PATH\t{value}\n"
    assert "no parameter named 'path'" in run("path\n", mapper, params={"PATH": value}).error


@pytest.mark.parametrize("test", [False, True])
def test_the_combiner_and_the_reducer_have_parameters_and_side_files_but_no_source(run, test):
    reducer = """\
def reducer(key, values):
    Wmr.emit(key, f"{next(values)}({Wmr.param('p')} {open(Wmr.file('f')).read().strip()} {Wmr.source()!r})")
"""
    outcome = run("k\tv\n", reducer=reducer, combiner=reducer, params={"p": "é"}, files={"f": "ß"}, test=test)
    assert outcome.output == "k\tv(é ß '')(é ß '')\n"


def test_a_side_file_is_whole_plain_text_whatever_the_input_options(run):
    files = {"empty": "", "text": "\ufeffid\r\n" + "x" * 2000}
    outcome = run(
        "id\nempty\ntext\n", SIDE_MAPPER, files=files, header=True, test=True, limits={"test_input_bytes": 1024}
    )
    assert outcome.output == f"empty\t''\ntext\t'id\\n{'x' * 2000}\\n'\n"


def test_the_limit_on_side_files_is_on_their_total(run):
    files = {"a": "x" * 511 + "\n", "b": "x" * 511 + "\n"}
    limits = {"side_file_bytes": 1024}
    assert run("k\n", files=files, limits=limits).output == "k\t\n"
    assert "side files are larger than the limit of 1 KiB" in run("k\n", files=files | {"c": "\n"}, limits=limits).error


def test_a_program_cannot_change_a_side_file(run):
    need(landlock_abi(), "a kernel with Landlock")
    mapper = """
        import os
        def mapper(key, value):
            path = Wmr.file("f")
            try:
                eval(key)
            except PermissionError:
                Wmr.emit(key, open(path).read().strip())
    """
    changes = ["open(path, 'w')", "open(path, 'a')", "open(path, 'r+')", "os.truncate(path, 0)", "os.remove(path)"]
    changes += ["os.rename(path, path + '2')", "os.chmod(path, 0)"]
    outcome = run(lines(changes), mapper, None, files={"f": "kept"}, maps=1)
    assert outcome.output == lines(f"{change}\tkept" for change in changes)


def test_a_program_cannot_read_the_side_file_of_another_job(run, tmp_path):
    need(landlock_abi(), "a kernel with Landlock")
    reader = "def mapper(key, value): Wmr.emit(key, open(key).read().strip())"
    errors = []

    def read_from_another_job(_):
        for copy in [] if errors else list(tmp_path.glob("**/side-secret")):
            errors.append(run(f"{copy}\n", reader, files={"secret": "its own"}).error)
            copy.write_text("done\n")

    waiter = """
        import time
        def mapper(key, value):
            while open(Wmr.file("secret")).read() != "done\\n":
                time.sleep(0.02)
    """
    assert run("k\n", waiter, files={"secret": "hidden"}, watch=read_from_another_job).output == ""
    assert "PermissionError" in errors[0]

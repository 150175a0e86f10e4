"""Files as people save them become the right records, or a message that names the cause."""

import bz2
import gzip
import lzma

import pytest

from tests.support import COUNT_MAPPER, COUNT_REDUCER
from webmapreduce.model.errors import InputError
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.text import encoding_named

SHOW = "def mapper(key, value): Wmr.emit(ascii(key), ascii(value))"
TEXT = "naïve\t€5\nzoë\n"
RECORDS = "naïve\t€5\nzoë\t\n"


def test_a_line_splits_at_its_first_tab_and_is_not_trimmed(run_both):
    output = run_both(" x \t y\t\tz \n\t\n\nw\n", SHOW).output
    assert output == "' x '\t' y\\t\\tz '\n''\t''\n''\t''\n'w'\t''\n"


@pytest.mark.parametrize("line", ['"open\t"a,b', "\\N\t\\", "null\tNaN", "#c\t//", "\0\t\0", "a\x0b0\t\x0b;", "-\t-"])
def test_no_character_is_special_to_the_shuffle(run_both, line):
    assert run_both(f"{line}\n" * 3).output == f"{line}\n" * 3


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last", [True, False])
def test_each_line_end(run_both, end, last):
    assert run_both(end.join(["p\t1", "", "q\t2"]) + end * last).output == "\t\np\t1\nq\t2\n"


def test_nothing_else_ends_a_line(run_both):
    line = "a\v\f\x1c\x1d\x1e\x85\u2028\u2029z"
    assert run_both(line).output == line + "\t\n"


def test_a_folder_means_its_nested_files_without_the_hidden_ones(run_both):
    files = {"a": "1", "deep/er/b": "2", "none": "", ".DS_Store": "x", "_SUCCESS": "x", "_tmp/c": "x"}
    assert run_both(files).output == "1\t\n2\t\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("named", ["utf-8", "windows-1252"])
def test_a_byte_order_mark_is_honoured_and_dropped(run_both, codec, named):
    assert run_both(("\ufeff" + TEXT).encode(codec), encoding=named).output == RECORDS


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le"])
def test_a_mark_after_the_first_is_data(run_both, codec):
    assert run_both("\ufeff\ufeffa\n\ufeffb\n\ufeffc\n".encode(codec)).output == "\ufeffa\t\n\ufeffb\t\n\ufeffc\t\n"


@pytest.mark.parametrize("label", ["latin1", "latin-1", "Latin_1", "cp1252", "ISO-8859-1"])
def test_a_named_encoding(run_both, label):
    assert run_both(TEXT.encode("cp1252"), encoding=encoding_named(label)).output == RECORDS


@pytest.mark.parametrize("label", ["klingon", "rot13", "", "utf-32", "a\0"])
def test_an_unknown_encoding_is_refused(label):
    with pytest.raises(InputError, match="not known"):
        encoding_named(label)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("bad", [b"d\xe9j\xe0", b"cut \xe2\x82", b"\xed\xa0\x80"])
def test_undecodable_bytes_name_the_file_the_line_and_the_remedy(run_both, end, bad):
    error = run_both({"notes.txt": (b"fine" + end) * 8 + bad}).error
    assert error.startswith("in/notes.txt, line 9, is not UTF-8")
    assert "--encoding" in error


def test_undecodable_utf16_names_its_line(run_both):
    data = "\ufeffone\r\ntwo\r\n".encode("utf-16-le") + b"\x00\xd8a\x00"
    assert "line 3, is not UTF-16LE" in run_both(data).error


@pytest.mark.parametrize(("suffix", "codec"), [(".gz", gzip), (".GZ", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed_files(run_both, suffix, codec):
    packed = codec.compress("\ufeffnaïve\t€5\r\n".encode()) + codec.compress("zoë".encode())
    assert run_both({"x" + suffix: packed}).output == RECORDS
    for damaged in (packed[:-5], b"not compressed at all"):
        assert f"in/x{suffix} cannot be read: it is damaged" in run_both({"x" + suffix: damaged}).error


@pytest.mark.parametrize(("name", "advice"), [("a.xlsx", "Save it as text"), ("a.tar.gz", "Unpack it")])
def test_other_formats_are_named(run, name, advice):
    assert advice in run({name: gzip.compress(b"x")}).error


def test_a_line_may_be_as_long_as_the_limit_and_no_longer(run_both):
    limits = {"line_bytes": 1024}
    length = "def mapper(key, value): Wmr.emit(len(key), '')"
    assert run_both("a\r\n" + "x" * 1024 + "\r\n", length, limits=limits).output == "1\t\n1024\t\n"
    error = run_both("a\r\n" + "x" * 1025 + "\r\n", length, limits=limits).error
    assert "line 2, is longer than the limit of 1 KiB" in error


def test_one_very_long_line_among_many_tasks(run):
    assert run("ha " * 1_500_000 + "\nho\n", COUNT_MAPPER, COUNT_REDUCER, maps=5).output == "ha\t1500000\nho\t1\n"


def test_a_missing_path_and_a_link_that_loops(tmp_path):
    with pytest.raises(InputError, match="lost cannot be read: No such file"):
        list_files(tmp_path / "lost", "lost")
    (tmp_path / "a").write_text("x")
    (tmp_path / "again").symlink_to(tmp_path)
    assert [file.name for file in list_files(tmp_path, "here/")] == ["here/a"]


def test_a_test_job_samples_each_file_and_says_so(run):
    files = {"big": "b\n" * 1000, "large": "l\n" * 1000, "tiny": "t\n"}
    outcome = run(files, COUNT_MAPPER, COUNT_REDUCER, test=True, limits={"test_input_bytes": 100})
    counts = {line[0]: int(line[2:]) for line in outcome.output.splitlines()}
    assert counts["t"] == 1
    assert min(counts["b"], counts["l"]) > 15
    assert sum(counts.values()) == 51
    assert "51 lines. It left out the rest of in/big, in/large." in outcome.result.notes[0]


def test_a_test_job_reads_all_of_an_input_within_the_limit(run):
    files = {"a": "a\n" * 49, "b": "b\n"}
    outcome = run(files, COUNT_MAPPER, COUNT_REDUCER, test=True, limits={"test_input_bytes": 100})
    assert (outcome.output, outcome.result.notes) == ("a\t49\nb\t1\n", ())

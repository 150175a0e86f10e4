"""Each limit lets exactly its value through, and names itself one past that."""

import bz2
import gzip
import lzma
import tracemalloc

import pytest

from tests.faults.uploads import store, tarred, zipped
from tests.support import COPY_MAPPER, COUNT_REDUCER
from tests.web.people import Person
from webmapreduce.model.errors import LimitError
from webmapreduce.model.job import JobSpec
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import MIB


def test_a_source_file_of_1_mib():
    ann, mapper = Person(), (COPY_MAPPER + "#").ljust(MIB, "x")
    assert ann.output(ann.submit(test=True, mapper=mapper, input_text="k\t1")) == "k\t1\n"
    assert "larger than the limit of 1 MiB" in ann.try_job(mapper=mapper + "x").json()["detail"]


def test_a_line_of_64_mib(run):
    length = "def mapper(key, value): Wmr.emit(len(key), '')"
    assert run(b"x" * 64 * MIB, length).output == f"{64 * MIB}\t\n"
    assert "line 1, is longer than the limit of 64 MiB" in run(b"x" * (64 * MIB + 1), length).error


def test_an_emitted_line_at_a_lowered_limit(run):
    mapper, limits = "def mapper(key, value): Wmr.emit('k', 'x' * int(key))", {"line_bytes": 1024}
    assert len(run("1022", mapper, limits=limits).output.strip()) == 1024
    assert "more than the limit of 1 KiB on one line" in run("1023", mapper, limits=limits).error


def test_a_tasks_memory_of_1_gib(run):
    mapper = "def mapper(key, value): Wmr.emit(len(bytes(int(key) << 20)) >> 20, '')"  # which it never touches
    assert run("950", mapper).output == "950\t\n"
    assert "more memory than the limit of 1 GiB" in run("1025", mapper).error


def test_a_log_of_1_mib(run):
    mapper = "def mapper(key, value): print('x' * int(key), end='')"
    assert run(str(MIB), mapper).log == "x" * MIB
    assert run(str(MIB + 1), mapper).log == "x" * MIB + "\n[cut here: a task's log is limited to 1 MiB]\n"


def test_100_counters(run):
    mapper = "def mapper(key, value):\n    for n in range(int(key)): Wmr.count(str(n))"
    assert len(run("100", mapper).result.measures.counters) == 100
    assert "than the limit of 100" in run("101", mapper).error


def test_a_tests_input_of_1_mib(run):
    line, mapper = "x" * 1023 + "\n", "def mapper(key, value): Wmr.emit('lines', 1)"
    whole, cut = (run(line * count, mapper, COUNT_REDUCER, test=True) for count in (1024, 1026))
    assert (whole.output, whole.result.notes) == ("lines\t1024\n", ())
    assert cut.output in ("lines\t1024\n", "lines\t1025\n")
    assert "1 MiB" in cut.result.notes[0]


def test_a_test_may_emit_64_mib(run):
    mapper = "def mapper(key, value):\n    for n in range(64): Wmr.emit('', 'x' * (2**20 - 2 + (n < int(key))))"
    assert len(run("0", mapper, None, test=True).output) == 64 * MIB
    assert "more than this test job's limit of 64 MiB" in run("1", mapper, None, test=True).error


@pytest.mark.parametrize("name", ["intermediate_bytes", "output_bytes"])
def test_a_jobs_data_at_a_lowered_limit(run, name):
    assert len(run("k\tv\n" * 256, limits={name: 1024}).output) == 1024
    assert "limit of 1 KiB" in run("k\tv\n" * 255 + "k\tvv\n", limits={name: 1024}).error


@pytest.mark.parametrize(("field", "most"), [("maps", 1000), ("reduces", 256)])
def test_the_number_of_tasks(field, most):
    JobSpec("python3", "", "", (), **{field: most}).check()
    assert f"must be from 1 to {most:,}" in Person().try_job(**{field: most + 1}).json()["detail"]


PACKINGS = {
    "a.txt": bytes,
    "a.gz": gzip.compress,
    "a.bz2": lambda data: bz2.compress(data, 1),
    "a.xz": lambda data: lzma.compress(data, preset=0),
    "a.zip": lambda data: zipped({"a": data[:2], "b.gz": gzip.compress(data[2:])}),
    "a.tgz": lambda data: gzip.compress(tarred({"a": data[:2], "b": data[2:]})),
}


@pytest.mark.parametrize("name", PACKINGS)
def test_an_upload_at_a_lowered_limit(name):
    limits, data = Limits(upload_bytes=64 * 1024), b"x\n" * 32 * 1024
    assert sum(map(len, store({name: PACKINGS[name](data)}, limits))) == len(data)
    with pytest.raises(LimitError, match="at most 64 KiB, after unpacking"):
        store({name: PACKINGS[name](data + b"\n")}, limits)


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("archived", [False, True])
def test_a_small_file_that_unpacks_to_3_gib_is_refused_in_little_memory(suffix, archived):
    bomb = {f"b{suffix}": PACKINGS[f"a{suffix}"](b"\n" * MIB) * 3072}
    upload = {"a.zip": zipped(bomb)} if archived else bomb
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="at most 8 MiB, after unpacking"):
            store(upload, Limits(upload_bytes=8 * MIB))
        assert tracemalloc.get_traced_memory()[1] < 4 * MIB
    finally:
        tracemalloc.stop()

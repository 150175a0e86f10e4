"""Whatever an upload is called and holds, it is stored whole and inside its folder, or refused in words."""

import bz2
import gzip
import lzma
import random
import resource
import tarfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.faults.fuzzing import FACTOR, examples, joined, mutated
from tests.faults.uploads import store, tarred, zipped
from webmapreduce.model.errors import HostError, InputError, LimitError

FILES = {"d/one.txt": b"one\n", "d/é/" + "n" * 110: b"two\n" * 40}
NAME_PIECES = ["a", "b", "/", "/", "\\", ".", "..", "_", ".gz", ".zip", " ", "\0", "\n", "é", "\udc80", "n" * 250 + "/"]
BYTE_PIECES = [b"\0", b"\1", b"\x08", b"\x80", b"\xff", b"\xff" * 4, b"\xff" * 8, b"\0" * 4]
BYTE_PIECES += [b"-1", b"7" * 11, b"9" * 40]
BYTE_PIECES += [b"S", b"x", b"g", b"L", b"K", b"5", b"/", b"..", b"\n", b"=", b"PK\6\6", b"PK\6\7", b"\1\0\x08\0"]


def with_checksums(tar):
    """Or nearly every change to a header would be refused for its checksum alone."""
    blocks = [tar[start : start + 512] for start in range(0, len(tar), 512)]
    return b"".join(
        x[:148] + b"%06o\0 " % (sum(x[:148] + x[156:]) + 256) + x[156:] if x[257:262] == b"ustar" else x for x in blocks
    )


def stored_or_refused(files):
    try:
        return store(files)
    except (InputError, LimitError) as error:
        message = str(error)
    assert message.isprintable()
    assert len(message) < 2500
    return None


@examples(200)
@given(st.lists(joined(NAME_PIECES, 7), min_size=1, max_size=3, unique=True), st.booleans())
def test_any_names(names, packed):
    files = {name: gzip.compress(b"x") if name.rstrip("/\\.").endswith(".gz") else b"x" for name in names}
    assert set(stored_or_refused({"a.tar": tarred(files)} if packed else files) or ()) <= {b"x\n"}


SPARSE = {"GNU.sparse.map": "0,2,4,2", "GNU.sparse.size": "9", "size": "4"}
WHOLE = {
    "a.zip": zipped(FILES),
    "pax.tar": tarred(FILES),
    "gnu.tar": tarred(FILES, tarfile.GNU_FORMAT),
    "sparse.tar": tarred({"a": b"one\n"}, **SPARSE),
    "a.tar.gz": gzip.compress(tarred(FILES), mtime=0),
    "a.tar.xz": lzma.compress(tarred(FILES), preset=0),
    "a.txt.bz2": bz2.compress(b"one\n", 1),
}


@pytest.mark.parametrize("name", WHOLE)
def test_any_damage_to_an_archive(name):
    chance = random.Random(1 if FACTOR == 1 else None)
    for _ in range(100 * FACTOR):
        damaged = with_checksums(mutated(WHOLE[name], BYTE_PIECES, chance))
        contents = stored_or_refused({name: damaged})
        if contents and not name.endswith(".tar"):  # which has no checksum of its files
            assert set(contents) <= {*FILES.values(), b""}, damaged


@pytest.mark.parametrize(
    "headers",
    [
        {"size": "-512"},
        {"size": "-1536"},
        {"size": "9" * 30},
        {"GNU.sparse.map": "0,-5,3,1", "GNU.sparse.size": "9"},
        {"GNU.sparse.map": "0," + "9" * 30, "GNU.sparse.size": "-1"},
        {"GNU.sparse.major": "1", "GNU.sparse.minor": "0"},
    ],
    ids=str,
)
def test_a_tar_that_lies_about_its_sizes_is_refused(headers):
    assert stored_or_refused({"a.tar": tarred({"a": b"one\n"}, **headers)}) is None


def test_a_tar_whose_headers_trip_the_library_is_refused():
    endless_record = WHOLE["sparse.tar"].replace(b"21 GNU", b"9" * 40 + b" GNU")
    cut_sparse_header = bytearray(tarred({"a": b""}, tarfile.GNU_FORMAT)[:512])
    cut_sparse_header[156], cut_sparse_header[482] = ord("S"), 1  # which says that more of it follows
    for tar in (endless_record, with_checksums(bytes(cut_sparse_header))):
        with pytest.raises(InputError, match="damaged"):
            store({"a.tar": tar})


def test_every_file_that_is_counted_is_one_that_a_job_reads():
    assert store({"a": b"1", "_drafts/b": b"2"}) == [b"1\n"]
    assert store({"_drafts/a": b"1", "_drafts/b": b"2"}) == [b"1\n", b"2\n"]
    assert store({"..zip": zipped({"a": b"1", "_drafts/b": b"2"})}) == [b"1\n"]


def test_a_path_too_long_for_the_disk_is_the_uploads_fault():
    with pytest.raises(InputError, match="cannot be stored under the name"):
        store({"/".join(["n" * 255] * 17): b"x"})


def test_a_failed_write_is_not_blamed_on_the_archive():
    archive, before = gzip.compress(tarred({"a": b"x\n" * 400_000})), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, before[1]))
    try:
        with pytest.raises(HostError, match="could not be written: File too large"):
            store({"a.tgz": archive})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_an_xz_file_may_not_ask_for_gigabytes():
    def asking_for(size_code):
        xz = bytearray(lzma.compress(b"x\n", preset=0))
        xz[16] = size_code  # of the dictionary, in the first block's header
        xz[20:24] = zlib.crc32(xz[12:20]).to_bytes(4, "little")
        return bytes(xz)

    usual, greedy = asking_for(28), asking_for(38)  # 64 MiB, as from xz -9, and 2 GiB
    assert store({"a.xz": usual * 2}) == [b"x\nx\n"]
    for content in (greedy, usual + greedy):
        with pytest.raises(LimitError, match="more memory to unpack than the limit of 256 MiB"):
            store({"a.xz": content})

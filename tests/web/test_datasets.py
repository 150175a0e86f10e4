"""Uploads as people really make them, and what can be done with a dataset."""

import gzip
import io
import tarfile
import zipfile

import pytest

from tests.support import COPY_MAPPER, COPY_REDUCER
from tests.web.people import body, words, work
from webmapreduce.web import site


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def zipped_link():
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    return zipped({link: b"a.txt"})


def tarred(files, mode="w:gz", kind=tarfile.REGTYPE):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(content), kind
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def content(person, dataset):
    data = body(person.api.get(f"/api/datasets/{dataset['id']}/content"))
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_same_text_saved_in_any_way_is_stored_once(ann):
    first = ann.try_upload({"menu.txt": "café\n€2\n".encode()})
    assert (first.status_code, first.json()["lines"], first.json()["size"]) == (201, 2, 11)
    for files, fields in (
        ({"a.txt": "café\r\n€2".encode("utf-8-sig")}, {}),
        ({"b.txt": "café\r\n€2\r\n".encode("utf-16")}, {"encoding": "latin-1"}),
        ({"c.csv": "café\r€2\r".encode("cp1252")}, {"encoding": "latin-1"}),
        ({"d.txt.gz": gzip.compress("café\n€2\n".encode())}, {}),
    ):
        again = ann.try_upload(files, **fields)
        assert (again.status_code, again.json()) == (200, first.json())
    assert ann.run(input_text="café\n€2")["input_paths"] == [first.json()["path"]]


def test_other_content_under_the_same_name_replaces_nothing(ann):
    old, new = ann.upload({"data.csv": b"1"}), ann.upload({"data.csv": b"2"})
    assert (new["path"], content(ann, old), content(ann, new)) == (f"{ann.home}/data/data-2.csv", b"1\n", b"2\n")


BOOKS = {"books/a.txt": b"one\r\n", "books/old/b.txt.gz": gzip.compress(b"two"), "books/empty": b""}
CLUTTER = {"books/.DS_Store": b"\xff", "books/Thumbs.db": b"\xff", "books/.git/x": b"\xff"}


@pytest.mark.parametrize(
    "files",
    [
        BOOKS | CLUTTER,
        {"Archive.zip": zipped(BOOKS | CLUTTER | {"books/": b"", "__MACOSX/books/._a.txt": b"\xff"})},
        {"books.ZIP": zipped({name.removeprefix("books/").replace("/", "\\"): x for name, x in BOOKS.items()})},
        {"books.tar.gz": tarred({f"./{name}": x for name, x in BOOKS.items()})},
    ],
    ids=["folder", "zip from a Mac", "zip from Windows", "tar"],
)
def test_a_folder_or_an_archive_becomes_a_folder(ann, files):
    dataset = ann.upload(files)
    assert (dataset["path"], dataset["files"], dataset["lines"]) == (f"{ann.home}/data/books", 3, 2)
    assert content(ann, dataset) == {"books/a.txt": b"one\n", "books/empty": b"", "books/old/b.txt": b"two\n"}


def test_more_files_than_a_process_may_have_open(ann):
    dataset = ann.upload({f"many/{n}.txt": b"w" for n in range(2000)})
    assert ann.output(ann.run(input_paths=[dataset["path"]])) == "w\t2000\n"


def test_a_leading_mark_that_is_data_survives_storing(ann):
    dataset = ann.upload({"marks.txt": "\ufeff\ufeffa".encode()})
    assert ann.output(ann.run(input_paths=[dataset["path"]], mapper=COPY_MAPPER, reducer=COPY_REDUCER)) == "\ufeffa\t\n"


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"d/good.txt": b"ok", "d/bad.txt": b"ok\n\xe9"}, "d/bad.txt, line 2, is not UTF-8"),
        ({"a.zip": zipped({"in.txt": b"\xe9"})}, "in.txt, line 1, is not UTF-8"),
        ({"a.zip": zipped({"in.txt": b"x"})[:-9]}, "a.zip cannot be unpacked"),
        ({"a.zip": zipped({"in.txt": b"x"}).replace(b"\x83\x16\xdc\x8c", b"\0\0\0\0")}, "a.zip cannot be unpacked"),
        ({"a.tgz": tarred({"in.txt": b"x" * 9000})[:-30]}, "damaged"),
        ({"a.tgz": tarred({"in.txt": b"x"})[:-6]}, "damaged"),
        ({"a.tar": tarred({"1": b"x", "2": b"y"}, "w")[:1024]}, "damaged"),
        ({"a.tar": tarred({"1": b"x", "2": b"y"}, "w")[:1200]}, "damaged"),
        ({"a.tgz": tarred({"soft": b""}, kind=tarfile.SYMTYPE)}, "a/soft is a link"),
        ({"a.tgz": tarred({"hard": b""}, kind=tarfile.LNKTYPE)}, "a/hard is a link"),
        ({"a.zip": zipped_link()}, "a/link is a link"),
        ({"a.txt": "text".encode("utf-32")}, "is UTF-32"),
        ({"a.zip": zipped({"../../escape": b"x"})}, "cannot be stored under the name"),
        ({"a.zip": zipped({"inner.zip": zipped({})})}, "is an archive"),
        ({"a.zip": zipped({"bomb": b"\n" * 9_000_000})}, "at most 97.7 KiB, after unpacking"),
        ({"a.gz": gzip.compress(b"\n" * 9_000_000)}, "at most 97.7 KiB, after unpacking"),
        ({"a.txt": b"x" * 20_000_000}, "at most 97.7 KiB"),
        ({f"d/{n}": b"x" for n in range(6)}, "at most 5 files"),
        ({"a.zip": zipped({f"{n}/": b"" for n in range(6)})}, "at most 5 files"),
        ({"a.zip": zipped({f"{n:0999}": b"" for n in range(200)})}, "list of files is too long"),
        ({"a.tgz": tarred({"n" * 99_999: b""})}, "list of files is too long"),
        ({"d/a": b"1", "d/a.gz": gzip.compress(b"2")}, "Two of the files"),
        ({"d/a": b"1", "d/a/b": b"2"}, "Two of the files"),
        ({"d/.hidden": b"1"}, "no file to store"),
        ({"grades.xlsx": zipped({})}, "Save it as text or as CSV"),
        ({}, "Choose a file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_upload_names_its_cause_and_stores_nothing(ann, limit, files, says):
    limit(upload_bytes=100_000, upload_files=5)
    before = set(site.settings().data.glob("datasets/*"))
    response = ann.try_upload(files)
    assert response.status_code == 422
    assert says in response.json()["detail"]
    assert not ann.user.datasets.exists()
    assert set(site.settings().data.glob("datasets/*")) == before


def test_a_dataset_in_use_can_be_renamed_but_not_deleted(ann):
    dataset, other = ann.upload({"lab/a.txt": b"x"}), ann.upload({"lab2.txt": b"y"})
    paths = [f"{dataset['path']}/a.txt", other["path"]]
    job, saved = ann.submit(input_paths=paths), ann.save(input_paths=paths, input_text=None)
    address = f"/api/datasets/{dataset['id']}"
    assert f"Job {job['id']} is using" in ann.api.delete(address).json()["detail"]
    for name, status in (("a/b", 422), ("..", 422), ("lab2.txt", 422), ("lab #1?;", 200)):
        assert ann.api.patch(address, {"name": name}, content_type="application/json").status_code == status
    work()
    assert ann.output(ann.job(job)) == "x\t1\ny\t1\n"
    moved = [f"{ann.home}/data/lab #1?;/a.txt", other["path"]]
    assert ann.api.get(f"/api/configurations/{saved['id']}").json()["input_paths"] == moved
    root = ann.user.datasets.get(id=dataset["id"]).root
    assert ann.api.delete(address).status_code == 204
    assert not root.exists()


def test_a_preview_numbers_its_columns(ann):
    dataset = ann.upload({"t.csv": b"id;name\n7;Zoe Z\n"})
    assert "Line [0] [1] 1 id name 2 7 Zoe Z" in words(ann.web.get(f"/datasets/{dataset['id']}"))
    assert "Line [0] [1] 1 id;name 2 7;Zoe Z" in words(ann.web.get(f"/datasets/{dataset['id']}?split=space"))


def test_paths_are_completed(ann):
    path = ann.upload({"novels/emma.txt": b"1", "novels/kim.txt": b"2"})["path"]
    for typed, expected in (("novel", [path]), (f"{path}/e", [f"{path}/emma.txt"]), (f"{path}/z", [])):
        assert ann.web.get("/datasets/complete", {"path": typed}).json()["paths"] == expected


def test_a_mount_is_checked_read_in_place_and_never_removed(ann, admin, tmp_path):
    folder = tmp_path / f"corpus-{ann.user}"
    folder.mkdir()
    for name, data in (("a.txt", b"caf\xe9"), ("b.gz", gzip.compress(b"th\xe9")), (".ssh", b"key")):
        (folder / name).write_bytes(data)
    (tmp_path / "outside").write_text("outside")
    (folder / "link").symlink_to(tmp_path / "outside")
    refused = words(admin.web.post("/admin/datasets", {"source": folder, "encoding": "utf-8"}))
    assert "2 files cannot be read" in refused
    assert "a.txt, line 1" in refused and "b.gz, line 1" in refused
    assert "overlaps" in words(admin.web.post("/admin/datasets", {"source": site.settings().data, "encoding": "utf-8"}))
    page = admin.web.post("/admin/datasets", {"source": folder, "encoding": "latin1"})["Location"]
    assert ann.output(ann.run(input_paths=[f"/shared/{folder.name}"])) == "café\t1\nthé\t1\n"
    for name in ("link", ".ssh"):
        assert ann.try_job(input_paths=[f"/shared/{folder.name}/{name}"]).status_code == 422
    admin.web.post(f"{page}/delete")
    assert (ann.web.get(page).status_code, len(list(folder.iterdir()))) == (404, 4)


def test_empty_files_and_folders_count_against_the_quota(ann, limit):
    limit(storage_bytes=100_000)
    assert ann.try_upload({f"d/{n}/e/f": b"" for n in range(10)}).status_code == 429


def test_a_datasets_name_says_nothing_of_its_format(ann):
    paths = [ann.upload({"a.txt": name.encode()}, name=name)["path"] for name in ("a.gz", "a.pdf", "a.zip")]
    for test in (True, False):
        assert ann.output(ann.run(input_paths=paths, test=test)) == "a.gz\t1\na.pdf\t1\na.zip\t1\n"


def test_a_new_name_for_stored_content_shares_its_files_until_both_are_gone(ann):
    typed = ann.run(input_text="same")["input_paths"][0]
    first, second = ann.upload({"a.txt": b"same"}), ann.upload({"a.txt": b"same"}, name="b")
    assert [typed, first["path"], second["path"]] == [f"{ann.home}/data/{x}" for x in ("typed-same.txt", "a.txt", "b")]
    *others, last = ann.user.datasets.exclude(kind="output").order_by("id")
    assert {each.root for each in others} == {last.root}
    for each in others:
        ann.api.delete(f"/api/datasets/{each.id}")
    last.refresh_from_db()
    assert (content(ann, second), last.footprint) == (b"same\n", 5)
    ann.api.delete(f"/api/datasets/{last.id}")
    assert not last.root.exists()

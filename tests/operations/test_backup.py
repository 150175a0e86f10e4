"""`wmr backup` of a running site, and `wmr restore`."""

import contextlib
import io
import itertools
import json
import os
import shutil
import sqlite3
import stat
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.live import PASSWORD, LiveSite
from tests.operations.servers import query
from tests.support import COUNT_MAPPER, eventually, harnesses_under
from webmapreduce.web.backup.layout import MANIFEST, ROWS

COUNTS = "a\t1\nb\t2\n"
TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


def members(archive):
    with tarfile.open(archive) as tar:
        return {each.name: tar.extractfile(each).read() if each.isfile() else None for each in tar}


def pack(archive, contents, *more):
    with tarfile.open(archive, "w:gz") as tar:
        for name, content in contents.items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.size = (tarfile.DIRTYPE, 0) if content is None else (tarfile.REGTYPE, len(content))
            tar.addfile(entry, io.BytesIO(content or b""))
        for entry in more:
            tar.addfile(entry)
    return archive


def rows(archive, table):
    lines = map(json.loads, members(archive)[ROWS].splitlines())
    fields = next(line for line in lines if isinstance(line, dict) and line["table"] == table)["fields"]
    return [dict(zip(fields, row, strict=True)) for row in itertools.takewhile(lambda x: isinstance(x, list), lines)]


@contextlib.contextmanager
def coming_and_going(user):
    """Datasets and test jobs, made and deleted as fast as the site allows."""
    done = threading.Event()

    def churn(thread):
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            files = [("files", (f"{name}.txt", f"{thread} {number} {name}")) for name in range(20)]
            dataset = user.post("/api/datasets", files=files).json()
            job = user.submit(wait=60, test=True, input_text=None, input_paths=[dataset["path"]])
            assert user.delete(f"/api/jobs/{job['id']}").ok
            assert user.delete(f"/api/datasets/{dataset['id']}").ok

    with ThreadPoolExecutor() as threads:
        work = [threads.submit(churn, thread) for thread in range(2)]
        try:
            yield
        finally:
            done.set()
    for each in work:
        each.result()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    site = LiveSite(tmp_path_factory.mktemp("small"))
    site.wmr("user", "add", "ann")
    (site.folder / "words.txt").write_text("some words")
    site.wmr("dataset", "publish", site.folder / "words.txt")
    (site.data / "wmr.toml").write_text('time_zone = "Asia/Tokyo"')
    site.wmr("backup", site.folder / "backup")
    return site.folder / "backup"


@pytest.mark.parametrize("start", ["SQLite", "PostgreSQL"])
def test_a_busy_site_is_restored_on_the_other_database(postgres, tmp_path, start):
    databases = ["", postgres.new_database()][:: 1 if start == "SQLite" else -1]
    old = LiveSite(tmp_path / "old", database=databases[0], task_slots=2, tests_per_minute=9999)
    new = LiveSite(tmp_path / "new", database=databases[1], task_slots=2)
    saved = tmp_path / "saved"
    with old:
        ann, busy = old.apis("ann", "busy")
        old.choose_password("ann")
        finished = ann.submit(wait=60, name="é 日本")
        for folder in ("later/deep", "views", "cluster"):
            (old.data / folder).mkdir(parents=True, exist_ok=True)
            (old.data / folder / "script").write_text("#!/bin/sh")
            (old.data / folder / "script").chmod(0o700)
        (old.data / "later/link").symlink_to(old.folder / "log")
        running = ann.submit(mapper="import time; time.sleep(6)\n" + COUNT_MAPPER)
        eventually(lambda: harnesses_under(old.process.pid))
        with coming_and_going(busy):
            old.wmr("backup", saved)
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert {"datasets", "jobs", "later", "secret"} <= (tops := {f"{x}/".split("/")[1] for x in members(saved)})
    assert not tops & {"cache", "scratch", "locks", "views", "cluster", "address", "site.sqlite3", "site.sqlite3-wal"}

    new.wmr("restore", saved)
    assert stat.S_IMODE((new.data / "later/deep/script").stat().st_mode) == 0o700
    assert not (new.data / "later/link").exists()
    new.wmr("backup", tmp_path / "again")
    assert members(tmp_path / "again") == members(saved)
    with new:
        ann.url = busy.url = new.url
        assert (ann.job(finished), ann.output(finished)) == (finished, COUNTS)
        for dataset in rows(saved, "datasets_dataset"):
            root = new.data / dataset["location"]
            assert sum(each.is_file() for each in (root, *root.rglob("*"))) >= dataset["files"]
        assert new.log_in("ann", PASSWORD).url == f"{new.url}/"
        assert ann.output(ann.job(running, wait=60)) == COUNTS
        assert ann.submit(wait=60, test=True)["id"] > running["id"]


def test_a_backup_never_replaces_a_file_and_needs_a_site(archive, tmp_path):
    site, before = LiveSite(archive.parent), archive.read_bytes()
    assert "exists already" in site.wmr("backup", archive, check=False)
    assert "inside the data folder" in site.wmr("backup", site.data / "saved", check=False)
    assert "cannot be written" in site.wmr("backup", tmp_path / "absent/saved", check=False)
    assert "There is no site" in LiveSite(tmp_path).wmr("backup", tmp_path / "saved", check=False)
    assert (archive.read_bytes(), list(tmp_path.iterdir())) == (before, [])


def test_a_backup_that_cannot_be_finished_leaves_no_file(archive, tmp_path):
    shutil.copytree(archive.parent / "data", tmp_path / "data")
    (tmp_path / "data/noise").write_bytes(os.urandom(2_000_000))
    cramped = LiveSite(tmp_path, ["prlimit", "--fsize=1000000"])
    assert "too large" in cramped.wmr("backup", tmp_path / "saved", check=False)
    assert [each.name for each in tmp_path.iterdir()] == ["data"]


def test_a_restore_never_overwrites(archive, postgres, tmp_path):
    assert "never overwrites" in LiveSite(archive.parent).wmr("restore", archive, check=False)
    assert LiveSite(archive.parent).wmr("user", "list") == "ann\tstudent"
    query(url := postgres.new_database(), "CREATE TABLE theirs (id integer)")
    assert "never overwrites" in LiveSite(tmp_path, database=url).wmr("restore", archive, check=False)
    assert (query(url, TABLES), list(tmp_path.iterdir())) == ([("theirs",)], [])


@pytest.mark.parametrize("case", ["plain", "has its own", "names a database"])
def test_saved_settings_are_used_only_where_that_is_safe(archive, postgres, tmp_path, case):
    site, contents = LiveSite(tmp_path), members(archive)
    if case == "has its own":
        site.data.mkdir()
        (site.data / "wmr.toml").write_text("task_slots = 1")
    if case == "names a database":
        contents["files/wmr.toml"] += f'\ndatabase = "{postgres.url("old")}"'.encode()
    site.wmr("restore", pack(tmp_path / "changed", contents))
    expected = {"wmr.toml" if case == "plain" else "wmr.toml.restored": contents["files/wmr.toml"]}
    expected |= {"wmr.toml": b"task_slots = 1"} if case == "has its own" else {}
    assert {each.name: each.read_bytes() for each in site.data.glob("wmr.toml*")} == expected


def test_damaged_hostile_and_newer_archives_are_refused_and_leave_nothing(archive, postgres, tmp_path):
    good, whole = members(archive), archive.read_bytes()
    manifest = json.loads(good[MANIFEST])
    link = tarfile.TarInfo("files/link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    orphan = b'{"table": "accounts_link", "fields": ["digest", "user_id", "expires"]}\n["x", 99, "2030-01-01 00:00Z"]\n'
    later = manifest | {"migrations": [*manifest["migrations"], ["accounts", "9999_later"]]}
    cases = [
        (b"not an archive", "damaged"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:-8] + bytes(8), "damaged"),  # only its sum is wrong
        ([{"holiday.jpg": b""}], "not made by wmr backup"),
        ([good | {MANIFEST: json.dumps(manifest | {"format": 2}).encode()}], "newer version"),
        ([good | {MANIFEST: json.dumps(later).encode()}], "newer version"),
        ([good | {"files/../../../../escaped": b"x"}], "never writes"),
        ([good | {str(tmp_path / "escaped"): b"x"}], "never writes"),
        ([good | {"files/site.sqlite3": b"x"}], "never writes"),
        ([good, link], "never writes"),
        ([good | {ROWS: good[ROWS] + b'{"table": "nothing", "fields": []}\n[]\n'}], "damaged"),
        ([good | {ROWS: good[ROWS] + orphan}], "damaged"),
    ]
    bad, url = tmp_path / "bad", postgres.new_database()
    for content, says in cases:
        bad.write_bytes(content) if isinstance(content, bytes) else pack(bad, *content)
        said = LiveSite(tmp_path).wmr("restore", bad, check=False)
        assert (says in said, "Traceback" in said, list(tmp_path.iterdir())) == (True, False, [bad]), said
    assert "damaged" in LiveSite(tmp_path, database=url).wmr("restore", bad, check=False)  # at its very last row
    assert (query(url, TABLES), list(tmp_path.iterdir())) == ([], [bad])


def test_an_older_site_is_saved_as_it_is_and_upgraded_after_a_copy(tmp_path):
    old, new = LiveSite(tmp_path / "old"), LiveSite(tmp_path / "new")
    old.data.mkdir()
    (old.data / "secret").write_text("s" * 60)
    old.django("migrate", "accounts", "0001")
    with contextlib.closing(sqlite3.connect(old.data / "site.sqlite3")) as database, database:
        columns = "username, password, role, is_active, joined"
        database.execute(f"INSERT INTO accounts_user ({columns}) VALUES ('ann', '!', 'admin', 1, '2026-01-01 00:00')")
    old.wmr("backup", tmp_path / "saved")
    assert "from_ldap" not in rows(tmp_path / "saved", "accounts_user")[0]
    new.wmr("restore", tmp_path / "saved")
    for site in (old, new):
        assert site.wmr("user", "list") == "ann\tadmin"
        (copy,) = site.data.glob("site.sqlite3.*")
        with contextlib.closing(sqlite3.connect(copy)) as database:
            kept = database.execute("SELECT * FROM accounts_user")
            assert ("from_ldap" in str(kept.description), len(kept.fetchall())) == (False, 1)
    copy.unlink()
    new.wmr("user", "list")
    assert list(new.data.glob("site.sqlite3.*")) == []

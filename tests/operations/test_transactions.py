"""What the code expects of either database. test_postgresql.py runs these on PostgreSQL too."""

import contextlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection, transaction

from tests.web.people import Person
from webmapreduce.model.errors import InputError
from webmapreduce.web import site
from webmapreduce.web.accounts.models import User
from webmapreduce.web.backup import snapshot
from webmapreduce.web.jobs.models import Job


@pytest.fixture
def row():
    return User.objects.filter(id=User.objects.create(username=f"u{os.urandom(5).hex()}", storage_mib=0).id)


def closing(work):
    def run(*_):
        with contextlib.closing(connection):
            return work()

    return run


def test_the_database_is_the_one_asked_for():
    assert connection.vendor == ("postgresql" if os.environ.get("TEST_ON_POSTGRESQL") else "sqlite")


def test_no_update_is_lost_between_reading_and_writing(row):
    add_one = transaction.atomic(lambda: row.update(storage_mib=row.get().storage_mib + 1))
    with ThreadPoolExecutor(20) as threads:
        list(threads.map(closing(add_one), range(200)))
    assert row.get().storage_mib == 200


def test_a_write_outside_a_transaction_waits_for_one_too(row):
    write = threading.Thread(target=closing(lambda: row.update(storage_mib=1)))
    with transaction.atomic():
        write.start()
        write.join(0.3)
        assert row.get().storage_mib == 0
    write.join()
    assert row.get().storage_mib == 1


def test_failures_roll_back_and_use_up_no_connections(row):
    def fail():
        with pytest.raises(IntegrityError), transaction.atomic():
            row.update(storage_mib=1)
            User.objects.create(username=row.get().username)
        with pytest.raises(IntegrityError):
            User.objects.create(username=row.get().username)

    for _ in range(20):  # none of these closes its connection
        with ThreadPoolExecutor(1) as thread:
            thread.submit(fail).result()
    assert row.get().storage_mib == 0


def test_a_snapshot_has_the_files_of_its_rows_whatever_comes_and_goes(tmp_path, monkeypatch):
    ann, no_writes = Person(), snapshot._no_writes
    early, doomed = (ann.upload({f"{name}/a.txt": name.encode()}) for name in ("early", "doomed"))

    def replace(old, name):
        """In another thread, which has a connection of its own."""

        def work():
            assert ann.api.delete(f"/api/datasets/{old['id']}").status_code == 204
            ann.upload({f"{name}/a.txt": name.encode()})

        with ThreadPoolExecutor(1) as thread:
            thread.submit(closing(work)).result()

    monkeypatch.setattr(snapshot, "CLOCK_TICK_SECONDS", 0.02)  # so that the first walk's listings are used again
    monkeypatch.setattr(snapshot, "_no_writes", lambda: replace(early, "between") or no_writes())
    with snapshot.snapshot(site.settings(), tmp_path) as folders:
        replace(doomed, "late")
        roots = [str(site.settings().data / each) for each in ann.user.datasets.values_list("location", flat=True)]
        assert sorted(folders[root].files["a.txt"].read_text() for root in roots) == ["between\n", "doomed\n"]
    assert sorted(each.name for each in ann.user.datasets.all()) == ["between", "late"]


def test_nul_is_stored_or_refused_in_words(row):
    ann = Person()
    job = ann.run(mapper="def mapper(key, value):\n    raise ValueError('x\\0y')", input_text="a\0b")
    assert (job["state"], "ValueError" in str(job["error"])) == ("failed", True)
    notes = [{"long name": "\0", "a\0": "\ud800"}]
    Job.objects.filter(id=job["id"]).update(counters=notes)
    assert repr(Job.objects.get(id=job["id"]).counters) == repr(notes)  # in the same order, too
    Job.objects.filter(id=job["id"]).update(counters={})
    for field in ("name", "language", "mapper"):
        assert ann.try_job(**{field: "a\0"}).status_code == 422
    with pytest.raises(InputError, match="NUL") if connection.vendor == "postgresql" else contextlib.nullcontext():
        assert not User.objects.filter(username="\0").exists()

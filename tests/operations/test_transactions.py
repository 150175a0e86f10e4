"""What the code expects of either database. test_postgresql.py runs these on PostgreSQL too."""

import contextlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection, transaction

from tests.web.people import Person
from webmapreduce.model.errors import InputError
from webmapreduce.web.accounts.models import User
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

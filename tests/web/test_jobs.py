"""Submitting jobs, the queue, quotas, configurations and history."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support import ENDLESS_MAPPER
from tests.web.people import words, work
from webmapreduce.web.accounts.models import RegistrationKey, User
from webmapreduce.web.datasets.models import Dataset
from webmapreduce.web.jobs import queue
from webmapreduce.web.jobs.attempt import run_attempt
from webmapreduce.web.jobs.cleanup import clean_up
from webmapreduce.web.jobs.models import Configuration, Job


@pytest.mark.parametrize("test", [True, False])
def test_a_job_through_the_api(ann, test):
    job = ann.run(test=test, name="Tally", input_text="10 9\r\n9", sort="numeric", reduces=2)
    assert ann.output(job) == "9\t2\n10\t1\n"
    assert (job["error"], job["progress"]["reduce"], job["counters"]["reduce_input_groups"]) == (None, 1, 2)
    assert job["input_paths"] == [f"{ann.home}/data/typed-10-9-9.txt"]
    assert job["output_path"] == f"{ann.home}/out/tally-{job['id']}"


@pytest.mark.parametrize("test", [True, False])
def test_both_kinds_of_job_give_the_same_error(ann, test):
    job = ann.run(test=test, input_text="1\nage\n", mapper="def mapper(k, v):\n    print('at', k)\n    int(k)")
    assert job["state"] == "failed"
    assert f'at line 3: int(k)\n  while handling line 2 of {job["input_paths"][0]}: "age"\nHint:' in job["error"]
    assert ann.api.get(f"/api/jobs/{job['id']}/output").status_code == 409
    assert ann.api.get(f"/api/jobs/{job['id']}/log").json() == {"map task 1": "at 1\nat age\n"}
    page = words(ann.web.get(f"/jobs/{job['id']}"))
    assert all(text in page for text in ("ValueError", "At line 3: int(k)", "header row", "at age"))


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"language": "cobol"}, "no language"),
        ({"mapper": ""}, "mapper"),
        ({"mapper": "#" * 1_048_577}, "1 MiB"),
        ({"reducer": None}, "reducer"),
        ({"name": "x" * 201}, "name"),
        ({"sort": "random"}, "sort"),
        ({"maps": 0}, "map tasks"),
        ({"reduces": 0}, "reduce tasks"),
        ({"maps": 10**30}, "1,000"),
        ({"reduces": 257}, "256"),
        ({"reducers": 2}, "reducers"),
        ({"input_text": None}, "needs some input"),
        ({"input_text": "x", "input_paths": ["/shared/lost"]}, "/shared/lost"),
        ({"input_text": "\ud800"}, "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_field_is_named_and_nothing_is_stored(ann, fields, says):
    response = ann.try_job(**fields)
    assert response.status_code == 422
    assert says in response.json()["detail"]
    assert not ann.user.jobs.exists()
    assert not ann.user.datasets.exists()


def test_several_inputs_and_an_earlier_output(ann):
    first = ann.run(input_text="x y")
    folder = ann.upload({"in/a.txt": b"x", "in/deep/b.txt": b"z"})
    paths = [first["output_path"], f" {folder['path']}//deep/", f"{folder['path']}/a.txt"]
    assert ann.output(ann.run(input_paths=paths, input_text="z")) == "x\t2\ny\t1\nz\t2\n"


def test_users_take_turns(ann, bob):
    a1, a2, a3 = (ann.submit()["id"] for _ in range(3))
    running = queue.claim_next()
    assert running.id == a1
    assert queue.claim_next() is None, "a user runs one job at a time"
    b1, b2 = (bob.submit()["id"] for _ in range(2))
    assert queue.line() == [b1, b2, a2, a3]
    assert "number 3 in the queue" in words(ann.web.get(f"/jobs/{a2}"))
    run_attempt(running)
    order = []
    while job := queue.claim_next():
        order.append(job.id)
        run_attempt(job)
    assert order == [b1, a2, b2, a3]


def test_an_attempt_that_lost_its_lease_publishes_nothing(ann):
    job = ann.submit()
    stale = queue.claim_next()
    Job.objects.filter(id=stale.id).update(lease=timezone.now() - timedelta(seconds=1))
    queue.release_expired()
    fresh = queue.claim_next()
    run_attempt(stale)
    assert (ann.job(job)["state"], stale.folder.exists()) == ("running", False)
    run_attempt(fresh)
    assert ann.output(ann.job(job)) == "a\t1\nb\t2\n"


def test_a_job_that_keeps_losing_its_process_fails(ann):
    job = ann.submit()
    for _ in range(queue.MOST_CRASHES):
        queue.release(queue.claim_next(), crashed=True)
    assert "The server stopped" in ann.job(job)["error"]


@pytest.mark.parametrize("test", [True, False])
def test_kill(ann, test):
    job = ann.try_job(test=test, mapper=ENDLESS_MAPPER).json()
    assert ann.api.delete(f"/api/jobs/{job['id']}").status_code == 422
    ann.post(f"/api/jobs/{job['id']}/kill")
    assert ann.api.get(f"/api/jobs/{job['id']}?wait=8").json()["state"] == "killed"
    assert queue.claim_next() is None


@pytest.mark.parametrize(
    ("test", "setting", "most_wait"), [(True, "tests_per_minute", 60), (False, "jobs_per_10_minutes", 600)]
)
def test_a_rate_limit_says_when_to_try_again_and_outlives_deleted_jobs(ann, bob, limit, test, setting, most_wait):
    limit(**{setting: 2})
    for _ in range(2):
        assert ann.api.delete(f"/api/jobs/{ann.run(test=test)['id']}").status_code == 204
    refused = ann.try_job(test=test)
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= most_wait
    assert "Try again in" in refused.json()["detail"]
    assert bob.run(test=test)["state"] == ann.run(test=not test)["state"] == "succeeded"
    ann.user.submissions.update(time=timezone.now() - timedelta(seconds=most_wait))
    assert ann.run(test=test)["state"] == "succeeded"


def test_a_full_quota_lists_the_largest_until_something_is_deleted(ann, limit):
    limit(storage_bytes=50_000)
    large = ann.upload({"large.txt": b"x\n" * 20_000})
    refused = ann.try_upload({"more.txt": b"y\n" * 10_000})
    assert refused.status_code == 429
    assert f"The largest: {large['path']} (39.1 KiB)" in refused.json()["detail"]
    wordy = "def reducer(key, values): Wmr.emit(key, 'v' * 10_000)"
    assert f"The largest: {large['path']}" in ann.run(reducer=wordy)["error"]
    assert large["path"] in words(ann.web.get("/storage"))
    ann.api.delete(f"/api/datasets/{large['id']}")
    assert ann.run(reducer=wordy)["state"] == "succeeded"


def test_tests_are_kept_for_seven_days_and_standard_jobs_stay(ann):
    young, old, in_use, standard = (ann.run(test=test) for test in (True, True, True, False))
    ann.submit(input_paths=[in_use["output_path"]])
    for job, days in ((young, 6.9), (old, 7.1), (in_use, 7.1), (standard, 99)):
        Job.objects.filter(id=job["id"]).update(created=timezone.now() - timedelta(days=days))
    folder = Job.objects.get(id=old["id"]).folder
    clean_up()
    assert ["id" in ann.job(job) for job in (young, old, in_use, standard)] == [True, False, True, True]
    assert not folder.exists()
    work()


def test_saving_keeps_every_setting_and_earlier_versions(ann):
    settings = {"sort": "numeric", "maps": 3, "reduces": 2, "mapper": "\n\t# one \n", "reducer": "# two"}
    settings |= {"combiner": "# three", "combine_with_reducer": True}
    first = ann.save(**settings)
    assert ann.save(**settings)["id"] == first["id"], "nothing changed"
    second = ann.save(input_text="other")
    assert [each["id"] for each in ann.api.get("/api/configurations").json()["items"]] == [second["id"]]
    restored = ann.post(f"/api/configurations/{first['id']}/restore").json()
    assert restored.items() >= (settings | {"input_paths": first["input_paths"], "current": True}).items()
    assert ann.api.get(f"/api/configurations/{first['id']}/versions").json()["count"] == 3
    ann.api.delete(f"/api/configurations/{first['id']}")
    assert not ann.user.configurations.exists()


def test_queries_do_not_grow_with_the_rows(admin):
    job, configuration = admin.run(test=True), admin.save()
    admin.submit()
    pages = ["/", "/jobs", "/jobs?search=job", "/jobs?page=150", f"/jobs/{job['id']}", "/storage", "/datasets"]
    pages += ["/configurations", f"/configurations/{configuration['id']}", "/account"]
    pages += ["/admin/", "/admin/users", "/admin/keys", "/admin/datasets"]

    def add_rows(count, tag):
        users = User.objects.bulk_create(User(username=f"a{tag}{n}") for n in range(count // 50))
        RegistrationKey.objects.bulk_create(RegistrationKey(code=each, expires=timezone.now()) for each in users)
        datasets = Dataset.objects.bulk_create(
            Dataset(
                owner=admin.user if n % 50 else None,
                kind="stored",
                path=f"/{tag}/{n}",
                size=n,
                footprint=n,
                lines=1,
                files=1,
            )
            for n in range(count)
        )
        Job.objects.bulk_create(Job(owner=admin.user, name="job", state="succeeded", output=x) for x in datasets)
        Job.objects.bulk_create(Job(owner=each, name="job") for each in users)
        Configuration.objects.bulk_create(Configuration(owner=admin.user, name=each) for each in users)

    def counts():
        found = {}
        for address in (*pages, "/api/jobs", "/api/datasets", "/api/configurations"):
            with CaptureQueriesContext(connection) as queries:
                assert (admin.web if address in pages else admin.api).get(address).status_code == 200
            found[address] = len(queries)
        return found

    add_rows(50, "few")
    few = counts()
    add_rows(10_000, "many")
    try:
        assert counts() == few
    finally:
        admin.user.jobs.all().delete()
        Dataset.objects.filter(path__regex="^/(few|many)/").delete()


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")  # exits if they differ
    assert "No changes" in capsys.readouterr().out


def test_a_trace_that_does_not_fit_the_quota_is_not_kept(ann, limit):
    limit(storage_bytes=100_000)
    mapper = "def mapper(key, value):\n for n in range(50_000): Wmr.emit('k', 1)"
    job = ann.run(test=True, mapper=mapper)
    assert ann.output(job) == "k\t50000\n"
    assert "no room for this job's logs and trace" in job["notes"][0]
    assert sum(path.stat().st_size for path in Job.objects.get(id=job["id"]).folder.rglob("*")) < 10_000
    assert ann.web.get(f"/jobs/{job['id']}").status_code == 200


def test_restoring_a_version_needs_room_too(ann, limit):
    first = ann.save(mapper="#" * 5000)
    ann.save()
    limit(storage_bytes=8000)
    assert ann.post(f"/api/configurations/{first['id']}/restore").status_code == 429


def test_slow_tests_cannot_pile_up(ann):
    Job.objects.bulk_create(Job(owner=ann.user, test=True, state="running") for _ in range(4))
    assert ann.run(test=True)["state"] == "succeeded"
    ann.user.jobs.update(created=timezone.now() - timedelta(seconds=6))
    assert "4 of your tests are still running" in ann.try_job(test=True).json()["detail"]


@pytest.mark.parametrize("query", ["limit=0", f"limit={10**30}", f"offset={10**30}"])
def test_paging_is_bounded(ann, query):
    assert ann.api.get(f"/api/jobs?{query}").status_code == 422

"""Pipelines on the site: steps, rounds, reuse, failures and files."""

import threading
import tomllib

from tests.support import COPY_MAPPER, COPY_REDUCER, ENDLESS_MAPPER, eventually
from tests.web.people import JOB, body, words, work
from webmapreduce.web import site
from webmapreduce.web.jobs.forms import Named, lines_of
from webmapreduce.web.jobs.models import Job

COUNT = JOB | {"step_name": "count", "input_text": "b a b\nc b"}
TOTAL = JOB | {"step_name": "total", "input_paths": ["step:count"], "mapper": "def mapper(k, v): Wmr.emit('all', v)"}
SHARE = {
    "step_name": "share",
    "input_paths": ["step:count"],
    "side_files": {"total": "step:total"},
    "mapper": "all = int(open(Wmr.file('total')).read().split()[1])\ndef mapper(k, v): Wmr.emit(int(v) / all, k)",
    "reducer": COPY_REDUCER,
    "sort": "numeric-descending",
}
HALVE = "def mapper(k, v): Wmr.count('left', int(k) > 3); Wmr.emit(int(k) // 2, Wmr.param('round'))"


def test_a_pipeline_is_one_submission_and_shows_each_step(ann):
    job = ann.run(**SHARE, earlier_steps=[COUNT, TOTAL])
    assert ann.output(job) == "0.6\tb\n0.2\ta\n0.2\tc\n"
    assert [ann.output(ann.job({"id": each})) for each in job["step_jobs"]] == ["a\t1\nb\t3\nc\t1\n", "all\t5\n"]
    assert ann.user.submissions.count() == 1
    assert [each["id"] for each in ann.api.get("/api/jobs").json()["items"]] == [job["id"]]
    assert "Below is the result of total" in (page := words(ann.web.get(f"/jobs/{job['id']}?step=1")))
    assert "1 all 5" in page


def test_only_the_steps_from_a_change_on_run_again(ann, bob):
    first = ann.run(**SHARE, earlier_steps=[COUNT, TOTAL])
    doubled = TOTAL | {"mapper": "def mapper(k, v): Wmr.emit('all', 2 * int(v))"}
    second = ann.run(**SHARE, earlier_steps=[COUNT, doubled])
    assert ann.output(second).startswith("0.3\tb\n")
    assert [a == b for a, b in zip(first["step_jobs"], second["step_jobs"], strict=True)] == [True, False]
    for other in (
        ann.run(**SHARE, earlier_steps=[COUNT | {"input_text": "a"}, TOTAL]),
        ann.run(**SHARE, earlier_steps=[COUNT | {"params": {"p": "1"}}, TOTAL]),
        ann.submit(**SHARE, earlier_steps=[COUNT, TOTAL], test=True),
        bob.run(**SHARE, earlier_steps=[COUNT, TOTAL]),
    ):
        assert len(other["step_jobs"]) == 2
        assert not set(other["step_jobs"]) & set(first["step_jobs"])


def test_deleting_a_pipeline_deletes_the_steps_that_no_other_uses(ann):
    alone = ann.run(**COUNT)
    first, second = (ann.run(**SHARE, earlier_steps=[COUNT, TOTAL]) for _ in range(2))
    assert first["step_jobs"][0] == alone["id"]
    ann.api.delete(f"/api/jobs/{first['id']}")
    assert ann.output(ann.job({"id": second["step_jobs"][1]})) == "all\t5\n"
    ann.api.delete(f"/api/jobs/{second['id']}")
    assert list(ann.user.jobs.values_list("id", flat=True)) == [alone["id"]]
    assert ann.user.datasets.filter(kind="output").count() == 1


def test_rounds_end_when_the_counter_is_zero_and_leave_one_output(ann):
    before = set(site.settings().data.glob("datasets/*"))
    fields = {"input_text": "100", "mapper": HALVE, "reducer": COPY_REDUCER, "until_zero": "left"}
    job = ann.run(**fields, repeat=50)
    assert (ann.output(job), job["rounds"]) == ("1\t6\n", 6)
    assert len(set(site.settings().data.glob("datasets/*")) - before) == 2  # the input and the output
    assert 'cap of 3 rounds, with the counter "left" still at 1' in ann.run(**fields, repeat=3)["notes"][0]


def test_an_earlier_steps_warning_is_on_the_pipelines_page(ann):
    capped = JOB | {"input_text": "100", "mapper": HALVE, "reducer": COPY_REDUCER, "until_zero": "left", "repeat": 2}
    job = ann.run(input_paths=["step:step1"], earlier_steps=[capped])
    assert "In step step1: Warning: it stopped at its cap" in words(ann.web.get(f"/jobs/{job['id']}"))


def test_a_parameter_keeps_its_spaces_through_the_api_and_the_form(ann):
    params = {"a": "\t", "b": ", ", "c": '"q"', "d": "", "e": 'x = "'}
    job = ann.run(params=params, mapper="def mapper(k, v): Wmr.emit(k, Wmr.param('b'))", reducer=COPY_REDUCER)
    assert (ann.output(job), job["params"]) == ("b a b\t, \n", params)
    assert Named().clean(lines_of(params)) == params


def test_a_failure_names_its_step_and_round_and_keeps_the_finished_steps(ann):
    failing = TOTAL | {"mapper": "def mapper(k, v): print('hi'); Wmr.emit(k, 6 // (3 - int(Wmr.param('round'))))"}
    job = ann.run(**SHARE, earlier_steps=[COUNT, failing | {"repeat": 5}])
    assert job["error"].startswith("In step total, round 3: The mapper failed with ZeroDivisionError")
    assert "of total.part-r-00000" in job["error"]
    assert [ann.job({"id": each})["state"] for each in job["step_jobs"]] == ["succeeded", "failed"]
    page = words(ann.web.get(f"/jobs/{job['id']}"))
    for text in ("failed in round 3", "no result", "From map task 1 hi"):
        assert text in page


def test_a_kill_names_its_step_and_a_running_pipeline_holds_what_it_reads(ann):
    job = ann.submit(**SHARE, earlier_steps=[COUNT, TOTAL | {"mapper": ENDLESS_MAPPER}])
    worker = threading.Thread(target=work)
    worker.start()
    eventually(lambda: ann.job(job)["progress"]["step"] == 1)
    finished = ann.job(job)["step_jobs"][0]
    assert ann.api.delete(f"/api/jobs/{finished}").status_code == 422
    ann.post(f"/api/jobs/{job['id']}/kill")
    worker.join()
    assert (ann.job(job)["state"], ann.job(job)["error"]) == ("killed", "In step total: The job was killed.")
    assert ann.output(ann.job({"id": finished})) == "a\t1\nb\t3\nc\t1\n"


def test_what_is_wrong_with_any_step_is_refused_at_once(ann, bob):
    private = bob.upload({"a.txt": b"x"})["path"]
    for earlier, says in (
        ([TOTAL, COUNT], 'In step total: It reads the output of "count", but no earlier step'),
        ([COUNT, COUNT], "Two steps are named count"),
        ([COUNT, TOTAL | {"reducer": ""}], "In step total: reducer: It has no code yet"),
        ([COUNT, TOTAL | {"repeat": 201}], "from 1 to 200"),
        ([COUNT, TOTAL | {"side_files": {"x": private}}], "There is no file or folder"),
        ([COUNT, TOTAL | {"step_name": "../up"}], "cannot be the name of a step"),
        ([COUNT | {"step_name": f"s{n}"} for n in range(20)], "from 1 to 20 steps"),
    ):
        assert says in ann.try_job(**SHARE, earlier_steps=earlier).json()["detail"]
    assert not ann.user.datasets.exists()


def test_a_saved_pipeline_follows_a_rename_and_exports(ann):
    words_file = ann.upload({"w.txt": b"a a"})
    count = JOB | {"step_name": "count", "input_paths": [words_file["path"]], "side_files": {"w": words_file["path"]}}
    saved = ann.save(**SHARE, input_text=None, earlier_steps=[count, TOTAL])
    ann.web.post(f"/datasets/{words_file['id']}/rename", {"name": "new"})
    first, *_ = tomllib.loads(body(ann.web.get(f"/configurations/{saved['id']}/pipeline.toml")).decode())["step"]
    assert (first["input"], first["files"]) == ([f"{ann.home}/data/new"], {"w": f"{ann.home}/data/new"})


def test_a_map_only_job_is_an_input_like_any_other(ann):
    job = ann.run(input_text="b\t1\na\t2", mapper=COPY_MAPPER, reducer="", map_only=True)
    assert ann.output(job) == "b\t1\na\t2\n"
    assert Job.objects.get(id=job["id"]).output.lines == 2
    assert "has no shuffle" in words(ann.web.get(f"/jobs/{job['id']}"))
    assert ann.output(ann.run(input_paths=[job["output_path"]])) == "a\t1\nb\t1\n"


def test_an_engine_that_the_site_lacks_is_refused(ann):
    assert "engine" in ann.try_job(engine="hadoop").json()["detail"]

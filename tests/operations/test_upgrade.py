"""What the first release stored opens whole."""

import contextlib
import json
import sqlite3

from tests.live import Api, LiveSite
from tests.support import COUNT_MAPPER, COUNT_REDUCER

WHEN = "2026-01-01 00:00"
SETTINGS = {"name": "Old", "language": "python3", "mapper": COUNT_MAPPER, "reducer": COUNT_REDUCER, "combiner": ""}
SETTINGS |= {"combine_with_reducer": 1, "input_paths": '["/users/ann/data/in"]', "sort": "numeric", "reduces": 1}
SETTINGS |= {"footprint": 1, "created": WHEN, "owner_id": 1}
DATASET = {
    "owner_id": 1,
    "encoding": "utf-8",
    "size": 4,
    "footprint": 4,
    "lines": 1,
    "files": 1,
    "digest": "",
    "created": WHEN,
}
JOB = SETTINGS | {
    "test": 0,
    "attempt": 1,
    "crashes": 0,
    "kill_requested": 0,
    "counters": "{}",
    "measures": "{}",
    "notes": "[]",
}
JOB |= {"progress": '{"phase": "reduce", "map": 1, "shuffle": 1, "reduce": 1}'}
FAILURE = {
    "message": "Boom",
    "program": "mapper",
    "lines": [{"number": 1, "text": "x"}],
    "record": "",
    "hint": "",
    "limit": "",
}
ROWS = [
    ("accounts_user", {"username": "ann", "password": "!", "role": "student", "is_active": 1, "joined": WHEN}),
    ("datasets_dataset", DATASET | {"kind": "stored", "path": "/users/ann/data/in", "location": "datasets/a"}),
    ("datasets_dataset", DATASET | {"kind": "output", "path": "/users/ann/out/old-1", "location": "jobs/1/output"}),
    ("jobs_job", JOB | {"state": "succeeded", "output_id": 2}),
    ("jobs_job", JOB | {"state": "failed", "error": json.dumps(FAILURE)}),
    ("jobs_job", JOB | {"state": "queued"}),
    ("jobs_configuration", SETTINGS | {"current": 1}),
]
FILES = {
    "secret": "s" * 60,
    "datasets/a": "b b\n",
    "jobs/1/output/part-r-00000": "b\t2\n",
    "jobs/1/output/_index": '{"lines": 1, "blocks": [[0, "part-r-00000", 0, 4]]}',
}


def test_jobs_outputs_and_configurations_survive_the_migrations(tmp_path):
    site = LiveSite(tmp_path)
    for name, text in FILES.items():
        (site.data / name).parent.mkdir(parents=True, exist_ok=True)
        (site.data / name).write_text(text)
    site.django("migrate", "jobs", "0001")
    with contextlib.closing(sqlite3.connect(site.data / "site.sqlite3")) as database, database:
        for table, row in ROWS:
            database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(f':{x}' for x in row)})", row)
    with site:
        ann = Api(site.url, site.wmr("user", "token", "ann"))
        assert ann.output({"id": 1}) == "b\t2\n"
        assert ann.job({"id": 2})["error"] == "Boom\n  at line 1: x"
        assert ann.output(ann.job({"id": 3}, wait=60)) == "b\t2\n"
        saved = ann.get("/api/configurations/1").json()
        assert (saved["mapper"], saved["sort"], saved["earlier_steps"]) == (COUNT_MAPPER, "numeric", [])
        assert ann.output(ann.submit(wait=60, input_text=None, input_paths=["/users/ann/out/old-1"])) == "b\t1\n"
        assert ann.delete("/api/jobs/1").ok
        assert not (site.data / "jobs/1").exists()

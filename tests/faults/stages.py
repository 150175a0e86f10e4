"""A live site that holds jobs and uploads at each of their stages, so that one fault can strike them all."""

import contextlib
import http.client
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import requests

from tests.live import LiveSite
from tests.operations.servers import query
from tests.support import COPY_MAPPER, COUNT_MAPPER, COUNT_REDUCER, eventually

# A program that catches SIGURG is waiting for it.
WAIT = (
    "import signal; told = []; signal.signal(signal.SIGURG, lambda *_: told.append(1)); "
    "[signal.pause() for _ in iter(lambda: bool(told), True)]"
)
HELD_MAPPER, HELD_REDUCER = (code.replace(":\n", f":\n    {WAIT}\n", 1) for code in (COUNT_MAPPER, COUNT_REDUCER))
COMPILER = f"if '# wait' in open('program.py').read(): {WAIT}"
LANGUAGE = f'based_on = "python3"\nname = "Built"\nextensions = []\nbuild = [["{{python}}", "-S", "-c", "{COMPILER}"]]'
SQLITE = (
    "import json, sqlite3, sys; "
    "print(json.dumps(sqlite3.connect(sys.argv[1], 30, isolation_level=None).execute(sys.argv[2]).fetchall()))"
)
COUNTS = "a\t1\nb\t2\n"
LINES = 1_500_000


def is_waiting(process):
    with contextlib.suppress(OSError):
        caught = re.search(r"SigCgt:\t(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        return int(caught, 16) >> (signal.SIGURG - 1) & 1 and process.status() != psutil.STATUS_ZOMBIE


class StagedSite(LiveSite):
    def __init__(self, folder, wrapper=(), **settings):
        super().__init__(folder, wrapper, task_slots=8, clock_factor=60, **settings)
        self.gates, self.threads = folder / "gates", ThreadPoolExecutor(4)
        self.gates.mkdir()
        paths = [str(Path(__file__).with_name("gates")), *filter(None, [os.environ.get("PYTHONPATH")])]
        # With no other language's tools in sight, the site spends no time on their self-tests.
        self.env |= {"GATES": str(self.gates), "PYTHONPATH": os.pathsep.join(paths), "PATH": str(self.gates)}
        self.jobs, self.uploads = {}, {}

    def __enter__(self):
        (self.data / "languages/built").mkdir(parents=True)
        (self.data / "languages/built/language.toml").write_text(LANGUAGE)
        (self.data / "samples-added").touch()
        super().__enter__()
        self.users = self.apis(*(f"user{number}" for number in range(8)))
        return self

    def __exit__(self, *_):
        self.open_gates()
        self.stop()
        self.threads.shutdown()

    def sql(self, statement):
        if url := self.env.get("WMR_DATABASE"):
            return query(url, statement)
        # In a process of its own, because the data folder may be mounted only within the wrapper.
        command = [*self.wrapper, sys.executable, "-S", "-c", SQLITE, f"{self.env['WMR_DATA']}/site.sqlite3", statement]
        return json.loads(subprocess.check_output(command))

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def waiting_programs(self):
        return set(filter(is_waiting, self.family()))

    def hold_at(self, gate, action):
        (self.gates / gate).touch()
        action()
        eventually(lambda: not (self.gates / gate).exists())

    def submit(self, stage, user, **fields):
        self.jobs[stage] = user, user.submit(**fields)

    def hold_job(self, stage, user, test=False):
        new = f"# {os.urandom(4).hex()}\n"  # so that no build or step is used again
        first_step = {"language": "python3", "mapper": COPY_MAPPER + new, "map_only": True, "input_text": "b a b"}
        programs = {
            "building": {"language": "built", "mapper": f"{COUNT_MAPPER}{new}# wait"},
            "mapping": {"mapper": HELD_MAPPER},
            "reducing": {"reducer": HELD_REDUCER},
        }
        second_step = {"mapper": f"# the second step\n{COUNT_MAPPER}", "earlier_steps": [first_step]}
        second_step |= {"input_text": None, "input_paths": ["step:step1"]}
        name = f"{stage} a test" if test else stage
        if stage not in programs:
            fields = second_step if stage == "between-steps" else {}
            self.hold_at(stage, lambda: self.submit(name, user, test=test, **fields))
            return
        before = self.waiting_programs()
        self.submit(name, user, test=test, **programs[stage])
        eventually(lambda: self.waiting_programs() - before)

    def hold_jobs(self, test=False):
        stages = ("building", "mapping", "shuffling", "reducing", "publishing", "between-steps")
        for stage, user in zip(stages, self.users, strict=False):
            self.hold_job(stage, user, test)
        if not test:
            self.submit("queued", self.users[0])
            assert self.users[0].job(self.jobs["queued"][1])["state"] == "queued"
        assert self.active() == len(self.jobs)

    def hold_upload(self, stage):
        user, name = self.users[-1], os.urandom(4).hex()
        files = [("files", ("first", b"x\n" * (LINES - 1))), ("files", ("last-file", name.encode()))]
        request = requests.Request("POST", self.url, user.headers, files, {"name": name}).prepare()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("POST", "/api/datasets", request.body[:-1000], request.headers)

        def finish():
            with contextlib.closing(connection), contextlib.suppress(OSError, http.client.HTTPException):
                connection.send(request.body[-1000:])
                response = connection.getresponse()
                return response.status, json.load(response).get("detail")
            return None, "cut off"

        if stage == "receiving":
            eventually(lambda: any(path.stat().st_size for path in self.data.glob("scratch/*/0")))
            self.uploads[name] = finish
        else:
            self.hold_at(stage, lambda: self.uploads.update({name: self.threads.submit(finish).result}))

    def open_gates(self):
        for gate in self.gates.iterdir():
            gate.unlink()

    def let_programs_go(self):
        for program in self.waiting_programs():
            with contextlib.suppress(psutil.NoSuchProcess):
                program.send_signal(signal.SIGURG)

    def end_leases(self, *, test):
        """Spares the wait for the leases of jobs whose processes have died."""
        self.sql(f"UPDATE jobs_job SET lease = '2000-01-01' WHERE state = 'running' AND test = {test}")

    def outcome(self):
        """Let everything end. Returns the errors of the jobs that failed, and the answers to the uploads."""
        self.open_gates()
        answers = {name: finish() for name, finish in self.uploads.items()}
        eventually(lambda: self.let_programs_go() or not self.active(), seconds=60)
        errors = {}
        for stage, (user, job) in self.jobs.items():
            if error := user.job(job)["error"]:
                errors[stage] = error
            assert "has no output" in user.output(job) if error else user.output(job) == COUNTS, stage
        stored = {each["path"].rpartition("/")[2]: each for each in self.users[-1].get("/api/datasets").json()["items"]}
        for name, (status, _) in answers.items():
            assert stored[name]["lines"] == LINES if status == 201 else name not in stored
        self.jobs, self.uploads = {}, {}
        return errors, list(answers.values())

    def active(self):
        return self.sql("SELECT count(*) FROM jobs_job WHERE state IN ('queued', 'running')")[0][0]

    def leftovers(self):
        """Files that no row speaks of, rows whose files are missing, and programs."""
        known = {location for (location,) in self.sql("SELECT location FROM datasets_dataset")}
        jobs = self.sql("SELECT 'jobs/' || id, state FROM jobs_job")
        known |= {folder for folder, state in jobs if state == "succeeded"}
        failed = {folder for folder, state in jobs if state == "failed"}  # which may have logs
        found = {f"{top}/{x.name}" for top in ("scratch", "datasets", "jobs") for x in (self.data / top).iterdir()}
        return (known ^ (found - failed)) | self.waiting_programs()

    def assert_tidy(self):
        with contextlib.suppress(AssertionError):
            eventually(lambda: not self.leftovers(), seconds=15)
        assert not self.leftovers()

"""How long the two-line fish example takes, from asking to the result."""

import contextlib
import functools
import time
from pathlib import Path

from bench import table
from bench.measure import Failed, Measure
from bench.options import Bench, part
from bench.race import Absent, Runner, race
from bench.site import Client, edited, serving
from bench.systems import madoop, wmr
from bench.workloads import FISH, Job

RUNS_A_ROUND, MOST_RUNS = 7, 55  # a user may send 60 tests a minute


@part
def latency(bench: Bench) -> None:
    """A tiny test job through the API and through wmr run, beside madoop."""
    job, notes = FISH.job(bench), []
    rounds = min(bench.rounds * RUNS_A_ROUND, MOST_RUNS)
    with contextlib.ExitStack() as stack:
        try:
            peers = stack.enter_context(madoop.start(bench, reduces=1))
        except Absent as error:
            peers, notes = {}, [f"madoop is absent. {error}"]
        scratch, site = stack.enter_context(bench.scratch()), stack.enter_context(serving(bench))
        (student,) = site.users(["student"])
        runners = {"API test job": Runner(functools.partial(_test, student)), "wmr run": wmr.runner()} | peers
        race(job, runners, 1, scratch)  # to warm each system
        runs = race(job, runners, rounds, scratch)
    rows = [[name, run, table.ratio(run, runs["madoop"]) if peers else "-"] for name, run in runs.items()]
    notes.append("A test has new code each time. Its time covers submitting it and fetching its output.")
    table.show(f"Latency, medians of {rounds}", [["system", "time", "it / madoop"], *rows], *notes)


def _test(student: Client, job: Job, output: Path) -> Measure:
    fields = {"mapper": edited(job.mapper), "reducer": edited(job.reducer), "input_text": job.data.read_text()}
    began = time.perf_counter()
    test = student.post_json("/api/jobs?wait=60", language="python3", test=True, **fields)
    if test["state"] != "succeeded":
        raise Failed(f"The test job is {test['state']}: {test['error']}")
    result = student.get(f"/api/jobs/{test['id']}/output")
    seconds = time.perf_counter() - began
    output.write_text(result)
    return Measure(seconds)

"""A full lab: many students test at once, while a standard job fills the cores and job pages poll."""

import contextlib
import json
import math
import random
import shutil
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import click

from bench import students, table
from bench.measure import Failed, Measure
from bench.options import Bench, part
from bench.site import Client, ServerError, serving
from bench.students import ENDLESS, JAVA, POLL_SECONDS, PYTHON, Test

WINDOW_SECONDS, PAGES = 10, 50
LABS = {"python": {PYTHON: 200}, "java": {JAVA: 40}, "loops": {PYTHON: 190, ENDLESS: 10}}
WAYS = {"page": students.through_page, "api": students.through_api}
# Each of its tasks adds numbers for a second or two, so that it outlasts a lab and reaches no limit.
BUSY_JOB = {
    "language": "python3",
    "mapper": "def mapper(key, value):\n    Wmr.emit(key, sum(range(100_000_000)))\n",
    "reducer": "def reducer(key, values):\n    Wmr.emit(key, len(values))\n",
    "input_text": "line\n" * 1000,
    "maps": 1000,
}
HEADING = ["lab", "right", "loops stopped", "server errors", "median", "95th", "worst", "polls", "their 95th", "client"]
Way = Callable[[Client, Test], int]


@dataclass(frozen=True)
class Attempt:
    seconds: float
    job_id: int | None = None
    error: Failed | None = None
    ended: float = field(default_factory=time.perf_counter)


@part
@click.argument("names", nargs=-1, type=click.Choice(list(LABS)))
@click.option("--via", type=click.Choice(list(WAYS)), default="page", help="The workbench's requests, or the API.")
def lab(bench: Bench, names: tuple[str, ...], via: str) -> None:
    """200 students in 10 seconds; 40 in Java; and 10 of 200 in endless loops."""
    labs = {name: LABS[name] for name in names or LABS}
    notes = ["Times leave out the endless loops. `client` is the benchmark's own share of one core."]
    if "java" in labs and not shutil.which("javac"):
        del labs["java"]
        notes.append("Java is absent.")
    most = max((sum(map(bench.scaled, each.values())) for each in labs.values()), default=1)
    rows: list[Sequence[object]] = [HEADING]
    with serving(bench) as site:
        table.progress(f"Adding {most} students")
        clients = site.users([f"student{number}" for number in range(most)], log_in=via == "page")
        (owner,) = site.users(["owner"], log_in=True)
        for name, kinds in labs.items():
            rng = random.Random(name)
            tests = [students.test_of(kind, rng) for kind, count in kinds.items() for _ in range(bench.scaled(count))]
            starts = [rng.uniform(0, WINDOW_SECONDS * min(1, bench.scale)) for _ in tests]
            with _busy(owner, bench.scaled(PAGES)) as polls:
                began, spent = time.perf_counter(), time.process_time()
                attempts = _send_all(WAYS[via], clients, tests, starts)
                share = (time.process_time() - spent) / (time.perf_counter() - began)
            rows.append([name, *_results(clients, tests, attempts, polls), f"{share:.0%}"])
            notes += [f"{name}: {each.error.message}" for each in attempts + polls if each.error][:3]
    way = "the workbench's own requests" if via == "page" else "the API"
    table.show(f"A full lab through {way}, with a standard job and {bench.scaled(PAGES)} job pages", rows, *notes)


def _send_all(way: Way, clients: list[Client], tests: list[Test], starts: list[float]) -> list[Attempt]:
    """A student's time runs from the moment that was planned, so a late client hides no delay."""
    zero = time.perf_counter() + 0.5

    def send(client: Client, test: Test, start: float) -> Attempt:
        time.sleep(max(0, zero + start - time.perf_counter()))
        try:
            job_id = way(client, test)
        except Failed as error:
            return Attempt(time.perf_counter() - zero - start, error=error)
        return Attempt(time.perf_counter() - zero - start, job_id)

    with ThreadPoolExecutor(len(tests)) as pool:
        return list(pool.map(send, clients, tests, starts))


@contextlib.contextmanager
def _busy(owner: Client, pages: int) -> Iterator[list[Attempt]]:
    """Run the standard job, with its page open in many tabs. Yields the list that their polls are added to."""
    job_id = owner.post_json("/api/jobs", **BUSY_JOB)["id"]
    polls: list[Attempt] = []
    closed = threading.Event()

    def keep_open(number: int) -> None:
        with contextlib.closing(owner.another_tab()) as tab:
            pause = POLL_SECONDS * number / pages
            while not closed.wait(pause):
                began, failure = time.perf_counter(), None
                try:
                    tab.poll(f"/jobs/{job_id}/result")
                except Failed as error:
                    failure = error
                polls.append(Attempt(seconds := time.perf_counter() - began, error=failure))
                pause = max(0, POLL_SECONDS - seconds)

    def require_running(wait: int) -> None:
        job = json.loads(owner.get(f"/api/jobs/{job_id}?wait={wait}"))
        if job["state"] != "running":
            raise Failed(f"The standard job should be running, but is {job['state']}: {job['error']}")

    with ThreadPoolExecutor(pages) as pool:
        try:
            require_running(wait=3)
            tabs = pool.map(keep_open, range(pages))
            yield polls
            require_running(wait=0)
        finally:
            closed.set()
            owner.post_json(f"/api/jobs/{job_id}/kill")
        list(tabs)
    owner.get(f"/api/jobs/{job_id}?wait=30")


def _results(clients: list[Client], tests: list[Test], attempts: list[Attempt], polls: list[Attempt]) -> list[object]:
    right: list[bool] = []
    stopped: list[bool] = []
    for client, test, attempt in zip(clients, tests, attempts, strict=False):
        (right if test.expected else stopped).append(bool(attempt.job_id and test.is_right(client, attempt.job_id)))
        client.close()
    ordinary = [attempt for attempt, test in zip(attempts, tests, strict=True) if test.expected]
    times, last = [each.seconds for each in ordinary], max(each.ended for each in ordinary)
    # The endless loops run on long after the rush, and those calm polls would flatter the figure.
    poll_times = [each.seconds for each in polls if each.ended - each.seconds <= last]
    return [
        *(f"{sum(each)} of {len(each)}" if each else "-" for each in (right, stopped)),
        sum(isinstance(each.error, ServerError) for each in attempts + polls),
        *map(Measure, (statistics.median(times), _95th(times), max(times))),
        len(poll_times),
        Measure(_95th(poll_times)),
    ]


def _95th(times: list[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]

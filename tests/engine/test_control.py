"""Progress, kill, retry, slots, and the limits on a whole job."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import ENDLESS_MAPPER, eventually, harnesses_under
from webmapreduce.engines.local.slots import Slots
from webmapreduce.model.errors import Killed
from webmapreduce.model.job import SortOrder
from webmapreduce.model.report import Phase

SLOW_MAPPER = "import time\ndef mapper(key, value):\n    time.sleep(0.5)\n    Wmr.emit(key, 1)"
MANY_LINES = "".join(f"{n * 7919 % 1_000_003}\n" for n in range(1_000_000))


def test_progress_only_rises(run):
    seen = []
    run(MANY_LINES, watch=seen.append, reducer="def reducer(key, values): sum(range(50))")
    for phase in (Phase.MAP, Phase.REDUCE):
        shares = [getattr(progress, phase) for progress in seen]
        assert shares == sorted(shares)
        assert all(0 <= share <= 1 for share in shares)
    assert any(0 < progress.reduce < 1 for progress in seen)


@pytest.mark.parametrize("phase", [Phase.MAP, Phase.REDUCE])
def test_a_kill_leaves_no_process_and_no_output(run, phase):
    def watch(progress):
        if progress.phase is phase:
            raise Killed

    role = "mapper" if phase is Phase.MAP else "reducer"
    outcome = run("a\nb\n", **{role: ENDLESS_MAPPER.replace("mapper", role)}, maps=2, reduces=2, watch=watch)
    assert outcome.error == "The job was killed."
    assert harnesses_under(os.getpid()) == []


@pytest.mark.parametrize("victim", ["task", "supervisor"])
def test_a_task_that_is_killed_from_outside_is_run_again(run, victim):
    with ThreadPoolExecutor() as pool:
        job = pool.submit(run, "a\nb\n", SLOW_MAPPER)
        (harness,) = eventually(lambda: harnesses_under(os.getpid()))
        (harness if victim == "task" else harness.parent()).kill()
    assert job.result().output == "a\t1\nb\t1\n"
    assert [task.attempts for task in job.result().result.tasks] == [2, 1]
    assert job.result().result.counters.map_output_records == 2


def test_there_is_only_one_retry(run):
    outcome = run("a", "import os\ndef mapper(key, value): os.kill(os.getpid(), 9)")
    assert "ended from outside" in outcome.error
    assert outcome.result.tasks[0].attempts == 2


def test_a_programs_own_error_is_not_retried(run):
    assert run("a", "def mapper(key, value): 1 / 0").result.tasks[0].attempts == 1


def test_a_slow_program_that_keeps_reading_is_not_stopped(run):
    burn = "import time\ndef burn():\n    end = time.process_time() + 0.1\n    while time.process_time() < end: pass\n"
    mapper = burn + "def mapper(key, value): burn(); Wmr.emit('k', key)"
    reducer = burn + "def reducer(key, values): Wmr.emit(key, len([burn() for _ in values]))"
    assert run("x\n" * 15, mapper, reducer, limits={"stall_seconds": 1}).output == "k\t15\n"


def test_a_program_that_sleeps_between_records_shows_progress_and_is_not_stopped(run):
    seen = []
    outcome = run("x\n" * 5, SLOW_MAPPER, limits={"stall_seconds": 1, "clock_factor": 2}, watch=seen.append)
    assert outcome.output == "x\t1\n" * 5
    assert any(0 < progress.map < 1 for progress in seen)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"limits": {"job_seconds": 1}, "mapper": ENDLESS_MAPPER}, "time limit of 1 second"),
        ({"limits": {"source_bytes": 20}}, "mapper's source code is larger than the limit of 20 bytes"),
        ({"limits": {"intermediate_bytes": 1024}}, "mapper emitted more than this job's limit of 1 KiB"),
        ({"limits": {"output_bytes": 1024}}, "reducer emitted more than this job's limit of 1 KiB"),
        ({"limits": {"input_files": 0}}, "more files than the limit of 0"),
        ({"maps": 1001}, "map tasks must be from 1 to 1,000"),
        ({"reduces": 0}, "reduce tasks must be from 1 to 256"),
    ],
)
def test_job_limits(run, options, says):
    assert says in run("line\n" * 1000, **options).error


def test_the_disks_reserve_is_kept(run, tmp_path):
    reserve = shutil.disk_usage(tmp_path).total
    assert "The disk is nearly full" in run(MANY_LINES, limits={"disk_reserve_bytes": reserve}).error


def test_each_job_has_one_slot_and_they_share_the_rest_task_by_task(tmp_path):
    stop, order = threading.Event(), []

    def job(name):
        slots = Slots(2, tmp_path)
        with slots.take(stop):  # its own, which a long task keeps
            for _ in range(4):
                with slots.take(stop):
                    order.append(name)
                    stop.wait(0.15)
                    order.append(name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(job, "ab"))
    assert "".join(order) in ("aabb" * 4, "bbaa" * 4)


def test_the_heaviest_keys_are_reported(run):
    heavy = run("7\n" * 60_000 + MANY_LINES[:200_000], sort=SortOrder.NUMERIC).result.heavy_keys
    assert list(heavy) == ["7"]
    assert 0.4 < heavy["7"] < 0.65

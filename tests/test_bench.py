"""The benchmark's own machinery, at a tiny scale, and with no peer that has to be installed."""

import subprocess
import sys

import pytest

from bench.measure import Failed, Measure, measure, shell
from bench.outputs import same_bytes, same_lines, same_means
from bench.race import Runner, race
from bench.workloads import Job
from tests.support import ROOT


def bench(folder, *arguments):
    command = [sys.executable, "-m", "bench", "--scale", "0.001", "--rounds", "1", "--folder", folder, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def writing(text):
    def run(job, output):
        output.write_text(text)
        return Measure(1)

    return run


@pytest.mark.parametrize("part", ["throughput", "fresh"])
def test_the_pipeline_agrees_with_wmr_on_each_workload(tmp_path, part):
    rows = bench(tmp_path, part, "--peers", "pipeline").splitlines()
    assert next(row for row in rows if row.startswith("fastest peer")).split()[2:] == ["pipeline"] * 4


def test_the_shell_loop_agrees_with_wmr_on_pagerank(tmp_path):
    assert "shell loop" in bench(tmp_path, "pagerank")


@pytest.mark.parametrize(
    ("agrees", "right", "wrong"),
    [
        (same_bytes, "a\t1\nb\t2\n", "b\t2\na\t1\n"),
        (same_lines, "b\t2\na\t1\n", "a\t1\nb\t2\nb\t2\n"),
        (same_means, "b\t2.0001\na\t1\n", "b\t2.0002\na\t1\n"),
    ],
)
def test_a_different_output_ends_the_run(tmp_path, agrees, right, wrong):
    (data := tmp_path / "data").touch()
    runners = {"ours": Runner(writing("a\t1\nb\t2\n"))}
    runners |= {"right": Runner(writing(right), agrees), "wrong": Runner(writing(wrong), agrees)}
    with pytest.raises(Failed, match="the output of wrong differs"):
        race(Job("job", data, data, data), runners, 1, tmp_path)


def test_a_run_that_passes_the_cap_is_stopped():
    assert str(measure(shell("sleep 600 | sleep 600"), cap=0.2)) == "over 0.2 s"

"""The Hadoop engine, on a real cluster. Each job takes seconds, so each holds as many cases as it can."""

import dataclasses
import gzip
import random

import pytest

from tests.hadoop.conftest import on_yarn
from tests.languages import test_conformance as suite
from tests.support import COUNT_MAPPER, COUNT_REDUCER, ENDLESS_MAPPER, Runner, catalogue, eventually, need
from webmapreduce.engines.hadoop import inputs
from webmapreduce.engines.hadoop.engine import HadoopEngine
from webmapreduce.engines.hadoop.options import LATENCY
from webmapreduce.model.errors import Killed
from webmapreduce.model.job import JobSpec, Role, SortOrder
from webmapreduce.model.report import Phase
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.kernel import landlock_abi
from webmapreduce.settings import load_settings
from webmapreduce.storage.listing import list_files
from webmapreduce.storage.locations import locate


@dataclasses.dataclass
class HadoopRunner(Runner):
    cluster: object = None

    def engine(self, scratch):
        settings = dataclasses.replace(load_settings(), hadoop_home=str(self.cluster.home), hadoop_folder="/tmp/jobs")
        return HadoopEngine(self.sandbox, scratch, settings)

    def __call__(self, *given, **options):
        outcome = super().__call__(*given, **options | {"test": False})
        assert on_yarn(self.cluster, outcome.result.application.id)["applicationType"] == "MAPREDUCE"
        assert locate(f"{self.cluster.hdfs}/tmp/jobs").iterdir() == []
        return outcome


@pytest.fixture
def hadoop(sandbox, tmp_path, cluster):
    return HadoopRunner(sandbox, tmp_path, cluster=cluster)


@pytest.fixture
def job(hadoop):
    return suite.Subject("python3", hadoop)


# The conformance suite's cases of failure, each of which needs a job of its own.
test_an_error_names_the_program_the_line_and_the_record = suite.test_an_error_names_the_program_the_line_and_the_record
test_a_broken_rule_or_a_limit_names_the_record = suite.test_a_broken_rule_or_a_limit_names_the_record
test_an_empty_input = suite.test_an_empty_input


def test_the_conformance_suites_other_cases_give_the_local_engines_bytes(job, run):
    awkward = [
        ("", ""),
        ("", "v"),
        (" k ", " v\t\tw\t"),
        ('"q', "\\N\\"),
        ("a", "1"),
        ("a", "1"),
        ("a\x01", "\x0b\x85"),
    ]
    awkward += [("\x01", "\0"), ("solo", ""), ("\ufeff", "\uffff"), ("😀", "日本"), ("big", "é" * 5_000_000)]
    data = {
        "pairs": "".join(f"{key}\t{value}\r\n" for key, value in reversed(awkward)),
        "groups.gz": gzip.compress(
            "".join(f"{k}\t{n:05}\r" for k in ("none", "one", "size", "sum") for n in range(40_000)).encode()
        ),
        "odd #?;,*é/name": "\ufeff!source\n!param\tp\n!file\tf\n!print\té\n!hooks\n!count\tpéars\n".encode("utf-16le"),
        "repeats": "!repeat\t1500000\n" + "!busy\t100\n" * 25 + "!words\tsum sum",
    }
    options = {"params": {"p": "${x} 'é'"}, "files": {"f": "siđe\n"}, "limits": {"stall_seconds": 2}, "maps": 1}
    ours, local = job(data, **options), suite.Subject("python3", run)(data, **options)
    assert ours.parts == local.parts
    assert "size\t1540000\n" in ours.output and "p\t${x} 'é'\n" in ours.output and "source\tname\n" in ours.output
    assert sorted(ours.log.splitlines()) == ["err", "out é"]
    assert ours.result.counters == local.result.counters
    assert ours.result.measures.counters["péars"] == 2
    assert ours.result.heavy_keys.keys() == local.result.heavy_keys.keys() > {"big", "size"}


def test_three_reducers_give_the_same_lines_in_numeric_order_with_a_combiner(hadoop, run):
    rng = random.Random(5)
    words = ["1", "1.0", "01", "apple", "avocado", "1e-05", "+5", "-0", "é", *map(str, range(-50, 200))]
    text = "".join(f"{rng.choice(words)} {rng.choice(words[:5])}\n" for _ in range(20_000)).encode("latin-1")
    mapper = f"{COUNT_MAPPER}def end_task(): Wmr.emit('', 1)"
    options = {
        "sort": SortOrder.NUMERIC,
        "maps": 2,
        "reduces": 3,
        "combiner": COUNT_REDUCER,
        "encoding": "windows-1252",
    }
    seen = []
    ours = hadoop(text, mapper, COUNT_REDUCER, watch=seen.append, **options)
    local = run(text, mapper, COUNT_REDUCER, **options)
    rank = {line: number for number, line in enumerate(local.output.splitlines())}
    parts = [[rank[line] for line in part.decode().splitlines()] for part in ours.parts]
    assert len(parts) == 3 and all(part and part == sorted(part) for part in parts)
    assert sorted(sum(parts, [])) == list(rank.values())  # noqa: RUF017
    assert ours.result.counters == local.result.counters
    assert [task.name for task in ours.result.tasks] == [task.name for task in local.result.tasks]
    assert "by their hash" in ours.result.notes[0]
    assert {Phase.QUEUE, Phase.MAP} < {progress.phase for progress in seen}


@pytest.mark.parametrize("language", [name for name in catalogue().ids if name != "python3"])
def test_each_language_counts_words(hadoop, language):
    hadoop.language, found = language, catalogue().named(language)
    need(not found.missing_tools, " and ".join(found.missing_tools))
    outcome = hadoop("to be  or\n\n not to be é \n", found.starter(Role.MAPPER), found.starter(Role.REDUCER))
    assert (outcome.output, outcome.log) == ("be\t2\nnot\t1\nor\t1\nto\t2\né\t1\n", "")


def test_a_task_is_confined_inside_its_container(hadoop, cluster):
    need(landlock_abi(), "a kernel with Landlock")
    mapper = """
        import os, socket, subprocess
        def mapper(key, value):
            try:
                Wmr.emit(key, eval(value))
            except OSError as error:
                Wmr.emit(key, type(error).__name__)
    """
    tries = {
        "hdfs": f"socket.create_connection(('127.0.0.1', {cluster.hdfs.rpartition(':')[2]}))",
        "blocks": f"os.listdir({str(cluster.home / 'hdfs')!r})",
        "bundle": "open('../plan.pickle')",
        "nodes": f"os.listdir({str(cluster.home / 'nodes')!r})",
        "process": "subprocess.run('/bin/true')",
        "signal": "os.kill(os.getppid(), 0)",
        "write": "open('x', 'w')",
    }
    text = "".join(f"{name}\t{code}\n" for name, code in tries.items())
    text += "variables\t[name for name in os.environ if 'hadoop' in name.lower() or 'mapreduce_' in name]"
    assert (
        hadoop(text, mapper, None).output == "".join(f"{name}\tPermissionError\n" for name in tries) + "variables\t[]\n"
    )


def test_a_job_can_be_killed(hadoop, cluster):
    def watch(progress):
        if progress.phase is Phase.MAP:
            raise Killed

    outcome = hadoop("x", ENDLESS_MAPPER, watch=watch)
    assert outcome.error == "The job was killed."
    eventually(lambda: on_yarn(cluster, outcome.result.application.id)["finalStatus"] == "KILLED")


def test_hadoop_does_not_time_out_a_task_that_is_silent(hadoop, monkeypatch):
    monkeypatch.setitem(LATENCY, "mapreduce.task.timeout.check-interval-ms", 200)
    outcome = hadoop("x", "import time\ndef mapper(k, v): time.sleep(3); Wmr.emit(k, v)", None)
    assert (outcome.output, outcome.result.tasks[0].attempts) == ("x\t\n", 1)


def test_the_limit_on_emitting_holds(job):
    assert "this job's limit of 1 MiB" in job("!flood", limits={"intermediate_bytes": MIB}).error


@pytest.fixture
def from_hdfs(hadoop, cluster, tmp_path, monkeypatch):
    """Runs a map-only job that shows each record's source, on files that are on HDFS. Tells what was staged."""
    monkeypatch.setattr(inputs, "IN_PLACE_BYTES", 100)
    folder, staged, pack = locate(f"{cluster.hdfs}/tmp/{tmp_path.name}"), set(), inputs.Layout.pack

    def packing(self, task, line_bytes):
        staged.update(self.pieces[number].file.name for number in self.staged[task])
        return pack(self, task, line_bytes)

    monkeypatch.setattr(inputs.Layout, "pack", packing)

    def run(files, mapper, maps):
        for name, content in files.items():
            (folder / name).write([content])
        found = tuple(dataclasses.replace(file, header=True) for file in list_files(folder, "in"))
        result = hadoop.engine(tmp_path).run(
            JobSpec("python3", mapper, None, found, maps=maps), tmp_path / "out", lambda _: None
        )
        return result, "".join(path.read_text() for path in sorted(tmp_path.glob("out/part-m-*"))), staged

    return run


LINES = "".join(f"{number}\r\n" for number in range(1000)).encode()


def test_large_files_on_hdfs_are_read_in_place(from_hdfs):
    files = {"a.txt": b"\xef\xbb\xbf" + LINES * 3, "b #?;,*.txt": LINES, "c.gz": gzip.compress(LINES), "d": b"h\nsmall"}
    result, output, staged = from_hdfs(files, "def mapper(k, v): Wmr.emit(Wmr.source(), k)", maps=4)
    records = {"a.txt": [*range(1000)] * 3, "b #?;,*.txt": range(1000), "c.gz": range(1000), "d": ["h", "small"]}
    assert output == "".join(f"{name}\t{record}\n" for name, each in records.items() for record in each[1:]), (
        result.failure
    )
    assert staged == {"in/b #?;,*.txt", "in/d"}
    assert len(result.tasks) == 6


@pytest.mark.parametrize(
    ("line", "says"), [(b"x", 'while handling line 1501 of in/a: "x"'), (b"\xff", "in/a, line 1501, is not UTF-8 text")]
)
def test_a_fault_in_a_file_that_is_read_in_place_has_its_true_line(from_hdfs, line, says):
    files = {"a": b"0\n" * 1500 + line + b"\n" + b"0\n" * 100}
    padded = {"a": files["a"].replace(b"0\n", b"0" * 200 + b"\n")}  # past the start, which is read before submission
    result, output, staged = from_hdfs(padded, "def mapper(k, v): int(k)", maps=2)
    assert (says in str(result.failure), output, staged) == (True, "", set()), result.failure
    assert result.application

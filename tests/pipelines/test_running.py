"""Pipelines and rounds, from the command line and from Python."""

import gc
import subprocess
from pathlib import Path

import pytest

import webmapreduce
from tests.support import COPY_REDUCER, COUNT_MAPPER, COUNT_REDUCER, WMR
from webmapreduce.model.errors import InputError

PIPELINE = """
[[step]]
name = "count"
input = "words.txt"
mapper_file = "count.py"
reducer_file = "count.py"

[[step]]
name = "order"
sort = "numeric-descending"
mapper = "def mapper(k, v): Wmr.emit(int(v) // int(Wmr.param('by')), k + Wmr.source()[:5])"
reducer = "def reducer(k, values): Wmr.emit(k, ','.join(values))"
params = {by = 1}
"""


@pytest.fixture
def wmr(tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/words.txt").write_text("b a b c")
    (tmp_path / "p/count.py").write_text(COUNT_MAPPER + COUNT_REDUCER)
    (tmp_path / "p/p.toml").write_bytes(b"\xef\xbb\xbf" + PIPELINE.replace("\n", "\r\n").encode())
    return lambda *words: subprocess.run([WMR, "run", *words], cwd=tmp_path, capture_output=True, text=True)


def test_a_pipeline_file_runs_from_any_folder_and_on_other_input(wmr, tmp_path):
    assert wmr("p/p.toml").stdout == "2\tbcount\n1\tacount,ccount\n"
    (tmp_path / "other").write_text("z z z z")
    assert wmr("p/p.toml", "--input", "other", "--param", "by=2").stdout == "2\tzcount\n"
    assert wmr("p/p.toml", "--reduces", "2").returncode == 2
    assert 'No program mentions the parameter "bye"' in wmr("p/p.toml", "--param", "bye=2").stderr
    (tmp_path / "p/q.toml").write_text(PIPELINE + 'input = "count"')
    assert "write step:count" in wmr("p/q.toml").stderr
    assert "absent cannot be read" in wmr("p/p.toml", "--input", "absent").stderr


def test_finished_steps_are_kept_and_used_again_until_they_change(wmr, tmp_path):
    (tmp_path / "p/broken.toml").write_text(PIPELINE.replace("by = 1", "by = 0"))
    failed = wmr("p/broken.toml", "--keep", "steps", "--output", "out")
    assert (failed.returncode, (tmp_path / "out").exists()) == (1, False)
    assert "Error: In step order: The mapper failed with ZeroDivisionError" in failed.stderr
    assert (tmp_path / "steps/count/part-r-00000").read_text() == "a\t1\nb\t2\nc\t1\n"
    assert "Step count has not changed" in wmr("p/p.toml", "--keep", "steps").stderr
    (tmp_path / "p/words.txt").write_text("d d d d")
    assert wmr("p/p.toml", "--keep", "steps").stdout == "4\tdcount\n"
    (tmp_path / "mine/count").mkdir(parents=True)
    (tmp_path / "mine/count/precious").touch()
    assert "not an empty folder" in wmr("p/p.toml", "--keep", "mine").stderr


def test_each_round_reads_the_last_and_no_round_piles_up(wmr, tmp_path, monkeypatch):
    (tmp_path / "double.py").write_text(f"def mapper(k, v): Wmr.emit(int(k) * 2, '')\n{COPY_REDUCER}")
    (tmp_path / "n").write_text("header\n1\n")
    job = ("--mapper", "double.py", "--reducer", "double.py", "--input", "n", "--skip-header")
    assert wmr(*job, "--repeat", "10", "--output", "out").returncode == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["_SUCCESS", "part-r-00000"]
    assert (tmp_path / "out/part-r-00000").read_text() == "1024\t\n"
    assert wmr(*job, "--until-zero", "x").returncode == 2

    from webmapreduce.engines.local.engine import LocalEngine

    held, run = [], LocalEngine.run
    monkeypatch.setattr(
        LocalEngine, "run", lambda self, *more: (run(self, *more), held.append(list(self.scratch.iterdir())))[0]
    )
    assert list(webmapreduce.run(tmp_path / "double.py", None, text="1", repeat=5)) == [("32", "")]
    assert list(map(len, held)) == [1, 2, 2, 2, 2]


def test_python_functions_run_and_results_chain():
    def split(key, value):
        for word in key.split():
            Wmr.count("words")  # noqa: F821
            Wmr.emit(word, Wmr.param("each"))  # noqa: F821

    counts = webmapreduce.run(split, COUNT_REDUCER, text="<b> a <b>", params={"each": 2})
    assert (dict(counts), len(counts), counts.counters) == ({"<b>": "4", "a": "2"}, 2, {"words": 3})
    assert repr(counts) == "key  value\n<b>  4\na    2\n2 pairs."
    assert "<td>&lt;b&gt;</td><td>4</td>" in counts._repr_html_()
    swapped = webmapreduce.run("def mapper(k, v): Wmr.emit(v, k)", COPY_REDUCER, counts, sort="numeric")
    assert list(swapped) == [("2", "a"), ("4", "<b>")]
    folder = Path(counts)
    del counts
    gc.collect()
    assert not folder.exists()


def test_python_gets_a_failure_with_its_log():
    with pytest.raises(webmapreduce.JobFailed, match="line 2 of") as caught:
        webmapreduce.run("def mapper(k, v): print(int(k))", None, text="1\nx")
    assert caught.value.log == "1\n"
    with pytest.raises(InputError, match="cannot be found"):
        webmapreduce.run(lambda key, value: None, None, text="")

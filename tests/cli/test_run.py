"""`wmr run` and `wmr doctor`, as real processes."""

import os
import pty
import signal
import subprocess

import psutil
import pytest

from tests.support import (
    COUNT_MAPPER,
    COUNT_REDUCER,
    ENDLESS_MAPPER,
    WITHOUT_LANDLOCK,
    WMR,
    all_gone,
    eventually,
    harnesses_under,
)

RUN = [WMR, "run", "--mapper", "map.py", "--reducer", "reduce.py", "--input", "in.txt"]
COUNTS = "a\t2\né\t1\n".encode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "map.py").write_text(COUNT_MAPPER)
    (tmp_path / "reduce.py").write_text(COUNT_REDUCER)
    (tmp_path / "in.txt").write_text("é a\na\n", encoding="utf-8")
    (tmp_path / "scratch").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    monkeypatch.setenv("WMR_DATA", str(tmp_path / "data"))
    return tmp_path


def wmr(*command, **options):
    return subprocess.run(command, capture_output=True, timeout=120, **options)


def leftovers(folder):
    return {path.name for path in folder.rglob("*")} - {"map.py", "reduce.py", "in.txt", "scratch"}


def test_the_result_goes_to_standard_output_and_the_counters_to_standard_error(folder):
    done = wmr(*RUN, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (done.returncode, done.stdout) == (0, COUNTS)
    assert b"2 records in (7 bytes), 3 out (13 bytes)" in done.stderr
    assert b"as 2 groups, 2 out" in done.stderr
    assert leftovers(folder) == set()


@pytest.mark.parametrize("output", ["out", "new/nested [1]", "empty"])
def test_an_output_folder(folder, output):
    (folder / "empty").mkdir()
    assert wmr(*RUN, "--output", output, "--reduces", "2").stdout == b""
    paths = sorted((folder / output).iterdir())
    assert [path.name for path in paths] == ["_SUCCESS", "part-r-00000", "part-r-00001"]
    assert b"".join(path.read_bytes() for path in paths) == COUNTS
    again = wmr(*RUN, "--output", output)
    assert (again.returncode, sorted((folder / output).iterdir())) == (1, paths)
    assert b"not an empty folder" in again.stderr


def test_input_from_a_pipe():
    assert wmr(*RUN, "--input", "-", input=b"a z").stdout == "a\t3\nz\t1\né\t1\n".encode()


def test_a_scratch_folder_with_an_awkward_name(folder, monkeypatch):
    (folder / "scratch/it's [a=*]").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder / "scratch/it's [a=*]"))
    (folder / "in.txt").write_text("w\n" * 400_000)
    assert wmr(*RUN).stdout == b"w\t400000\n"


@pytest.mark.parametrize(
    ("more", "status", "says"),
    [
        (["--input", "lost.txt"], 1, "lost.txt cannot be read"),
        (["--reducer", "map.py"], 1, 'no function named "reducer"'),
        (["--mapper", "lost.py"], 2, "does not exist"),
        (["--mapper", "in.txt"], 2, "Give --language"),
        (["--input", ""], 2, "is empty"),
        (["more.txt"], 2, "Give --input for each"),
        (["--maps", "0"], 2, "from 1 to 1,000"),
        (["--encoding", "klingon"], 2, "not known"),
        (["--sort", "random"], 2, "alphabetic"),
    ],
)
def test_exit_statuses(folder, more, status, says):
    done = wmr(*RUN, *more, "--output", "out")
    assert (done.returncode, done.stdout, leftovers(folder)) == (status, b"", set())
    assert says in done.stderr.decode()
    assert b"Traceback" not in done.stderr


def test_source_in_utf16_runs_and_source_in_latin1_is_explained(folder):
    (folder / "map.py").write_text(COUNT_MAPPER, encoding="utf-16")
    assert wmr(*RUN).stdout == COUNTS
    (folder / "map.py").write_text("\n# größe\n" + COUNT_MAPPER, encoding="latin-1")
    assert b"map.py, line 2, is not UTF-8 text. Save source code" in wmr(*RUN).stderr


def test_a_time_out(folder):
    (folder / "map.py").write_text(ENDLESS_MAPPER)
    done = wmr(*RUN, "--timeout", "1")
    assert (done.returncode, leftovers(folder)) == (1, set())
    assert b"time limit of 1 second" in done.stderr


def test_settings_come_from_the_file_and_then_the_environment(folder):
    (folder / "data").mkdir()
    (folder / "data/wmr.toml").write_text("line_bytes = 3")
    assert b"limit of 3 bytes" in wmr(*RUN).stderr
    assert wmr(*RUN, env=os.environ | {"WMR_LINE_BYTES": "1 KiB"}).stdout == COUNTS
    (folder / "data/wmr.toml").write_text("line_byte = 3")
    assert b"no setting named line_byte" in wmr(*RUN).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_nothing_behind(folder, number):
    (folder / "map.py").write_text(ENDLESS_MAPPER)
    with subprocess.Popen(
        [*RUN, "--output", "out"],
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        eventually(lambda: harnesses_under(process.pid))
        family = psutil.Process(process.pid).children(recursive=True)
        assert leftovers(folder)
        os.killpg(process.pid, number)
        log = process.stderr.read()
    eventually(lambda: all_gone(family))
    assert leftovers(folder) == set()
    assert (process.returncode, log) == ((-9, b"") if number == signal.SIGKILL else (130, b"Stopped.\n"))


def test_a_terminal_gets_progress_bars(folder):
    (folder / "map.py").write_text("import time; time.sleep(0.5)\n" + COUNT_MAPPER)
    screen, terminal = pty.openpty()
    with subprocess.Popen(RUN, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        shown = b""
        while b"groups" not in shown:
            shown += os.read(screen, 4096)
        assert process.stdout.read() == COUNTS
    os.close(screen)
    os.close(terminal)
    assert b"shuffle" in shown
    assert b"0%" in shown


def test_a_small_job_imports_nothing_heavy():
    imports = wmr(*RUN, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    assert "click" in imports
    assert [name for name in ("django", "duckdb", "rich") if f" {name}\n" in imports] == []


def test_the_doctor_finds_all_well():
    done = wmr(WMR, "doctor", "python3")
    assert done.returncode == 0, done.stdout
    assert b"ok       Python 3" in done.stdout


def test_owner_mode_runs_and_says_so():
    done = wmr(*WITHOUT_LANDLOCK, *RUN)
    assert done.stdout == COUNTS
    assert b"Owner mode" in done.stderr
    doctor = wmr(*WITHOUT_LANDLOCK, WMR, "doctor", "python3")
    assert doctor.returncode == 1
    assert b"owner mode" in doctor.stdout
    assert b"lsm=" in doctor.stdout

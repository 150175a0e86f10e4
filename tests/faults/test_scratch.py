"""Scratch folders that nobody is left to remove."""

import subprocess
import sys
import threading

import psutil

from webmapreduce.sandbox.folders import held, remove_abandoned

HOLDER = """\
import pathlib, sys
from webmapreduce.sandbox.client import Sandbox
with Sandbox().scratch(pathlib.Path(sys.argv[1])) as folder:
    print(folder.name, flush=True)
    input()
"""


def test_only_a_folder_whose_process_has_died_is_removed(sandbox, tmp_path):
    (tmp_path / "other").mkdir()
    command = [sys.executable, "-c", HOLDER, tmp_path]
    with (
        sandbox.scratch(tmp_path) as ours,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder,
    ):
        theirs = tmp_path / holder.stdout.readline().strip()
        remove_abandoned(tmp_path)
        for process in (*psutil.Process(holder.pid).children(), holder):
            process.kill()
        holder.wait()
        assert theirs.exists()
        remove_abandoned(tmp_path)
        assert set(tmp_path.iterdir()) == {ours, tmp_path / "other"}


def test_a_folder_that_is_just_being_made_is_not_lost(tmp_path):
    done = threading.Event()

    def sweep():
        while not done.is_set():
            remove_abandoned(tmp_path)

    threading.Thread(target=sweep).start()
    try:
        for number in range(200):
            with held(folder := tmp_path / f"wmr-{number}"):
                (folder / "file").write_text("kept")
                assert (folder / "file").read_text() == "kept"
    finally:
        done.set()

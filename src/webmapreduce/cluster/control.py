"""Start and stop the cluster."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from webmapreduce.cluster import STARTED, daemons, health, is_started, layout
from webmapreduce.locks import turn

START_SECONDS = 180
LOCK = "run/control.lock"


def names_of(home: Path) -> list[str]:
    """The daemons that should be running. The NodeManagers are nodemanager, nodemanager2 and so on."""
    return _names(int((home / STARTED).read_text() or 1)) if is_started(home) else []


def start(home: Path, nodes: int = 1, say: Callable[[str], None] = lambda _: None) -> None:
    """Start whatever is missing, up to this many NodeManagers. A start that fails ends all that it began."""
    layout.check_path(home)
    for folder in (home.parent, home):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with turn(home / LOCK):
        before = names_of(home)
        names = max(before, _names(nodes), key=len)
        missing = [name for name in names if not daemons.pid_of(home, name)]
        if missing == names:
            layout.lay_out(home, say)
        if missing:
            say(f"Starting {', '.join(missing)}.")
        try:
            _record(home, names)  # first, so that `stop` finds the daemons even if this process is killed
            _bring_up(home, names, missing)
        except BaseException:
            daemons.end(home, missing, kill=True)
            _record(home, before)
            raise


def stop(home: Path) -> bool:
    """False if there was nothing to stop."""
    if not is_started(home):
        return False
    with turn(home / LOCK):
        names = names_of(home)
        # These write to HDFS and report to the ResourceManager as they end.
        daemons.end(home, [name for name in names if daemons.kind_of(name) in ("nodemanager", "historyserver")])
        daemons.end(home, names)
        _record(home, [])
    return True


def _names(nodes: int) -> list[str]:
    return ["namenode", "datanode", "resourcemanager", *daemons.node_names(nodes), "historyserver"]


def _record(home: Path, names: Sequence[str]) -> None:
    if names:
        (home / STARTED).write_text(str(sum(daemons.kind_of(name) == "nodemanager" for name in names)))
    else:
        (home / STARTED).unlink(missing_ok=True)


def _bring_up(home: Path, names: list[str], missing: list[str]) -> None:
    watched = [name for name in names if name not in missing]

    def launch(*kinds: str) -> None:
        for name in missing:
            if daemons.kind_of(name) in kinds:
                daemons.launch(home, name)
                watched.append(name)

    launch("resourcemanager")
    daemons.format_hdfs(home)
    launch("namenode", "datanode", "nodemanager")
    # The history server sleeps for 10 seconds if it finds HDFS not yet writable.
    _wait_for(home, ["namenode", "datanode"], watched)
    health.make_folders(home)
    launch("historyserver")
    _wait_for(home, names, watched)


def _wait_for(home: Path, names: list[str], watched: list[str]) -> None:
    deadline = time.monotonic() + START_SECONDS
    for name in names:
        while not health.is_ready(home, name):
            for each in watched:
                if not daemons.pid_of(home, each):
                    raise daemons.failure(home, each, "ended as the cluster started")
            if time.monotonic() > deadline:
                raise daemons.failure(home, name, f"was not ready after {START_SECONDS} seconds")
            time.sleep(0.2)

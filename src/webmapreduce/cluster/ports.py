"""Choose a cluster's ports, and remember them."""

import contextlib
import itertools
import json
import socket
from pathlib import Path

from webmapreduce.cluster.cache import shared_folder
from webmapreduce.locks import turn
from webmapreduce.model.errors import HostError

PORTS_FILE = "ports.json"
USUAL = {
    "hdfs": 8020,
    "hdfs_web": 9870,
    "datanode": 9866,
    "datanode_ipc": 9867,
    "datanode_web": 9864,
    "yarn": 8032,
    "yarn_scheduler": 8030,
    "yarn_tracker": 8031,
    "yarn_admin": 8033,
    "yarn_web": 8088,
    "history": 10020,
    "history_admin": 10033,
    "history_web": 19888,
}


def ports_of(home: Path) -> dict[str, int]:
    with contextlib.suppress(FileNotFoundError):
        return dict(json.loads((home / PORTS_FILE).read_bytes()))
    return {}


def address(home: Path, name: str) -> str:
    return f"{'hdfs' if name == 'hdfs' else 'http'}://127.0.0.1:{ports_of(home)[name]}"


def choose_ports(home: Path) -> dict[str, int]:
    """For a cluster that is not running: each port that it had before, or else the first free one from the usual."""
    # The user's clusters are listed, because one that is stopped, or still starting, is not listening on its ports.
    listing = shared_folder() / "clusters.json"
    with turn(listing.with_suffix(".lock")):
        listed = json.loads(listing.read_bytes()) if listing.exists() else []
        others = {other: ports for other in listed if other != str(home) and (ports := ports_of(Path(other)))}
        before = ports_of(home)
        ports = {name: port for name, port in before.items() if _is_free(port)}
        if "hdfs" in before and "hdfs" not in ports:  # paths on HDFS hold this port, so it never moves by itself
            raise HostError(
                f"Another program is using port {before['hdfs']}, which is this cluster's HDFS. "
                f'End that program, or give "hdfs" another port in {home / PORTS_FILE}.'
            )
        taken = {port for other in others.values() for port in other.values()}
        for name in [name for name in USUAL if name not in ports]:
            free = (port for port in itertools.count(USUAL[name]) if _is_free(port))
            ports[name] = next(port for port in free if port not in taken and port not in ports.values())
        _write(home / PORTS_FILE, ports)
        _write(listing, [*others, str(home)])
    return ports


def _write(path: Path, value: object) -> None:
    path.with_suffix(".new").write_text(json.dumps(value, indent=2) + "\n")
    path.with_suffix(".new").replace(path)


def _is_free(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False

"""Ask the daemons, over HTTP, whether they are ready for work."""

import http.client
import json
import urllib.parse
from pathlib import Path
from typing import Any

from webmapreduce.cluster.daemons import kind_of, log_of, pid_of
from webmapreduce.cluster.layout import user_name
from webmapreduce.cluster.ports import ports_of
from webmapreduce.model.errors import HostError


def is_ready(home: Path, name: str) -> bool:
    if not pid_of(home, name):
        return False
    try:
        match kind_of(name):
            case "namenode":
                return bool(_bean(home, "hdfs_web", "NameNode,name=NameNodeStatus")["State"] == "active")
            case "datanode":
                links = json.loads(_bean(home, "datanode_web", "DataNode,name=DataNodeInfo")["BPServiceActorInfo"])
                hdfs = _bean(home, "hdfs_web", "NameNode,name=NameNodeInfo")
                return bool(links[0]["ActorState"] == "RUNNING" and hdfs["Total"] and not hdfs["Safemode"])
            case "resourcemanager":
                return bool(_ask(home, "yarn_web", "/ws/v1/cluster/info")["clusterInfo"]["state"] == "STARTED")
            case "nodemanager":
                return _is_registered(home, name)
            case _:
                return "historyInfo" in _ask(home, "history_web", "/ws/v1/history/info")
    except (HostError, LookupError):
        return False


def make_folders(home: Path) -> None:
    user = urllib.parse.quote(user_name())
    for request in (f"user/{user}?op=MKDIRS", "tmp?op=MKDIRS", "tmp?op=SETPERMISSION&permission=1777"):
        _ask(home, "hdfs_web", f"/webhdfs/v1/{request}&user.name={user}", "PUT")


def _is_registered(home: Path, name: str) -> bool:
    """A node's port changes at each start, and is told only in its log."""
    nodes = json.loads(_bean(home, "yarn_web", "ResourceManager,name=RMNMInfo")["LiveNodeManagers"])
    log = log_of(home, name).read_text(errors="replace")
    return any(node["State"] == "RUNNING" and f"ResourceManager as {node['NodeId']} " in log for node in nodes)


def _bean(home: Path, port: str, name: str) -> Any:
    return _ask(home, port, f"/jmx?qry=Hadoop:service={name}")["beans"][0]


def _ask(home: Path, port: str, path: str, method: str = "GET") -> Any:
    connection = http.client.HTTPConnection("127.0.0.1", ports_of(home)[port], timeout=20)
    try:
        connection.request(method, path, headers={"Accept": "application/json"})
        answer = connection.getresponse()
        body = answer.read()
        if answer.status != 200:
            raise HostError(f"Hadoop refused {path}: {body[:400].decode(errors='replace')}")
        return json.loads(body or "{}")
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise HostError(f"Hadoop did not answer {path}: {error}") from error
    finally:
        connection.close()

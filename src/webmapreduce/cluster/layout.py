"""Fill a cluster's folder as a HADOOP_HOME: commands and configuration from `template/`, and links to the jars."""

import os
import pwd
import re
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from webmapreduce.cluster.ports import choose_ports
from webmapreduce.cluster.software import find_jars, find_java
from webmapreduce.machine import core_count, memory_bytes
from webmapreduce.model.errors import InputError
from webmapreduce.model.units import MIB

TEMPLATE = Path(__file__).with_name("template")
CONTAINER_MB = 2048
MASTERS = 2
# Jars that are run by name, and so are kept off the class path.
PROGRAMS = {"hadoop-streaming": "tools/lib", "hadoop-mapreduce-examples": "mapreduce"}


def user_name() -> str:
    return pwd.getpwuid(os.getuid()).pw_name


def check_path(home: Path) -> None:
    """Hadoop puts its folders into URIs, lists and shell commands without quoting them."""
    if odd := re.search(r"[^\w/.+@-]", str(home), re.ASCII):
        raise InputError(f'Hadoop cannot run in {home}, as the path holds "{odd[0]}". Set WMR_DATA to a plainer path.')


def lay_out(home: Path, say: Callable[[str], None]) -> None:
    java_home, java_version = find_java()
    _link(find_jars(home, java_version, say), home / "share/hadoop")
    tasks = _tasks_at_once()
    values = choose_ports(home) | {
        "home": home,
        "java_home": shlex.quote(str(java_home)),
        "user": user_name(),
        "containers": tasks + MASTERS,
        "container_mb": CONTAINER_MB,
        "tasks_mb": tasks * CONTAINER_MB,
        "node_mb": (tasks + MASTERS) * CONTAINER_MB,
    }
    for source in filter(Path.is_file, TEMPLATE.rglob("*")):
        target = home / source.relative_to(TEMPLATE)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(re.sub(r"@(\w+)", lambda name: str(values[name[1]]), source.read_text()))
        target.chmod(0o755 if target.parent.name == "bin" else 0o644)


def _link(jars: list[Path], share: Path) -> None:
    shutil.rmtree(share, ignore_errors=True)
    for name, jar in {jar.name: jar for jar in jars}.items():
        folder = share / next((place for program, place in PROGRAMS.items() if name.startswith(program)), "lib")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(jar)


def _tasks_at_once() -> int:
    return max(MASTERS, min(core_count(), memory_bytes() // MIB // CONTAINER_MB))

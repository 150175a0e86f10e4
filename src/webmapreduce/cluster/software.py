"""Find Java, and Hadoop's jars: those of HADOOP_HOME, or else those that Maven resolves once."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from webmapreduce import maven
from webmapreduce.cluster.cache import shared_folder
from webmapreduce.locks import turn
from webmapreduce.model.errors import HostError, InputError

POM = Path(__file__).with_name("pom.xml")
OLDEST_JAVA = 17
# Where a distribution keeps what the daemons and jobs need, under share/hadoop.
DISTRIBUTION = [f"{part}/{lib}*.jar" for part in ("common", "hdfs", "mapreduce", "yarn") for lib in ("lib/", "")]
DISTRIBUTION += [
    "yarn/timelineservice/hadoop-yarn-server-timelineservice-[0-9]*.jar",
    "tools/lib/hadoop-streaming-*.jar",
]


def find_java() -> tuple[Path, int]:
    """Java's home and its major version."""
    given = os.environ.get("JAVA_HOME")
    if not (java := shutil.which(f"{given}/bin/java" if given else "java")):
        if given:
            raise HostError(f"JAVA_HOME is {given}, which has no bin/java. Correct it, or unset it.")
        raise HostError(f"Hadoop needs Java {OLDEST_JAVA}. On Debian or Ubuntu: apt install default-jdk-headless")
    # Java is asked, because the command on the path may be a launcher that lives elsewhere.
    said = subprocess.run([java, "-XshowSettings:properties", "-version"], capture_output=True, text=True).stderr
    home, version = (
        re.search(r"java\.home = (.+)", said),
        re.search(r"java\.specification\.version = (?:1\.)?(\d+)", said),
    )
    if not (home and version):
        raise HostError(f"{java} does not run: {said.strip()}")
    return Path(home[1]), int(version[1])


def find_jars(home: Path, java_version: int, say: Callable[[str], None]) -> list[Path]:
    given = os.environ.get("HADOOP_HOME")
    if given and Path(given).resolve() != home.resolve():
        return _jars_of_distribution(Path(given).resolve())
    if java_version < OLDEST_JAVA:
        raise HostError(
            f"Hadoop needs Java {OLDEST_JAVA}, and this is Java {java_version}. Set JAVA_HOME to a newer one."
        )
    folder = shared_folder() / f"jars-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    with turn(folder.with_suffix(".lock")):
        if not folder.exists():
            _resolve(folder, say)
    return sorted(folder.glob("*.jar"))


def _jars_of_distribution(root: Path) -> list[Path]:
    jars = [jar for pattern in DISTRIBUTION for jar in sorted((root / "share/hadoop").glob(pattern))]
    for needed in ("hadoop-common-", "hadoop-streaming-"):
        if not any(jar.name.startswith(needed) for jar in jars):
            raise InputError(
                f"HADOOP_HOME is {root}, which has no {needed}*.jar under share/hadoop. "
                "Set it to an unpacked Hadoop, or unset it to have Maven fetch one."
            )
    # Test jars bring configuration of their own, but that of HDFS has its web pages.
    return [jar for jar in jars if not jar.name.endswith("-tests.jar") or re.match(r"hadoop-hdfs-\d", jar.name)]


def _resolve(folder: Path, say: Callable[[str], None]) -> None:
    if not shutil.which("mvn"):
        raise HostError(
            "Fetching Hadoop needs Maven. On Debian or Ubuntu: apt install maven. "
            "Or set HADOOP_HOME to an unpacked Hadoop."
        )
    say(f"Fetching Hadoop with Maven into {folder}. This happens once.")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        shutil.copy(POM, scratch)
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        if cause := maven.run(goal, Path(scratch), threading.Event()):
            raise HostError(f"Maven could not fetch Hadoop. Check the network, and start again.\n{cause}")
        Path(scratch, "jars").rename(folder)

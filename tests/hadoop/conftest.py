"""A real Hadoop cluster for the whole run."""

import dataclasses
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import requests

from tests.support import WMR, need
from webmapreduce.cluster.ports import address


@dataclasses.dataclass(frozen=True)
class Cluster:
    data: Path

    @property
    def home(self):
        return self.data / "cluster"

    @property
    def hdfs(self):
        return address(self.home, "hdfs")

    @property
    def yarn(self):
        """The ResourceManager, as http://127.0.0.1:PORT."""
        return address(self.home, "yarn_web")

    @property
    def env(self):
        return os.environ | {"WMR_DATA": str(self.data)}

    def wmr(self, *args, check=True, env=None, **options):
        """Run `wmr`, which must succeed unless `check` is false. `env` adds variables."""
        done = subprocess.run(
            [WMR, *map(str, args)], env=self.env | (env or {}), capture_output=True, text=True, timeout=600, **options
        )
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done


def on_yarn(cluster, application=""):
    """What the ResourceManager itself says of one application, or of all."""
    with requests.Session() as session:
        session.trust_env = False
        answer = session.get(f"{cluster.yarn}/ws/v1/cluster/apps/{application}", timeout=30).json()
    return answer["app"] if application else answer["apps"]["app"]


@pytest.fixture(scope="session")
def new_cluster(tmp_path_factory):
    """Makes clusters that are not yet started, and stops them all at the end."""
    need(shutil.which("java"), "Java")
    need(shutil.which("mvn") or os.environ.get("HADOOP_HOME"), "Maven")
    made = []

    def make():
        made.append(Cluster(tmp_path_factory.mktemp("hadoop").resolve()))
        return made[-1]

    yield make
    for each in made:
        each.wmr("cluster", "stop")
        (each.home / "ports.json").unlink(missing_ok=True)  # gives up its ports, though pytest keeps the folder


@pytest.fixture(scope="session")
def cluster(new_cluster):
    cluster = new_cluster()
    cluster.wmr("cluster", "start")
    return cluster

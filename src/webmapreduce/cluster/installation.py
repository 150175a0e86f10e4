"""Find the Hadoop that this machine is a client of, and read what we need of its configuration."""

import functools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from webmapreduce.cluster import home_of, is_started
from webmapreduce.model.errors import HostError
from webmapreduce.settings import Settings

# Apache's own layout, and then Bigtop's and Cloudera's.
STREAMING_JARS = ("share/hadoop/tools/lib/hadoop-streaming*.jar", "../hadoop-mapreduce/hadoop-streaming*.jar")


@dataclass(frozen=True)
class Installation:
    home: Path
    configuration: Path
    own: bool  # it is the cluster of `wmr cluster start`

    @property
    def command(self) -> str:
        return str(self.home / "bin/hadoop")

    @property
    def streaming_jar(self) -> Path:
        if not (jar := next((jar for pattern in STREAMING_JARS for jar in sorted(self.home.glob(pattern))), None)):
            raise HostError(f"The Hadoop in {self.home} has no hadoop-streaming jar.")
        return jar

    @property
    def hdfs_host(self) -> str:
        found = re.match(r"hdfs://([^/]+)", self.setting("fs.defaultFS"))
        return found[1] if found else ""

    def setting(self, name: str) -> str:
        return re.sub(r"\$\{(.+?)\}", lambda other: self._settings.get(other[1], ""), self._settings.get(name, ""))

    @functools.cached_property
    def _settings(self) -> dict[str, str]:
        from xml.etree import ElementTree  # slow to import

        found = {}
        for path in sorted(self.configuration.glob("*-site.xml")):
            try:
                for each in ElementTree.parse(path).iter("property"):
                    found[each.findtext("name", "").strip()] = each.findtext("value", "").strip()
            except (OSError, ElementTree.ParseError) as error:
                raise HostError(f"Hadoop's configuration file {path} cannot be read: {error}.") from error
        return found


def find_installation(settings: Settings, *, own: bool) -> Installation | None:
    """The setting `hadoop_home` decides. Without it, and if `own`, the one-machine cluster comes before any other."""
    ours = home_of(settings).resolve()
    on_path = shutil.which("hadoop")
    homes = (
        settings.hadoop_home,
        ours if own and is_started(ours) else "",
        os.environ.get("HADOOP_HOME"),
        on_path and Path(on_path).resolve().parents[1],
    )
    if not (chosen := next(filter(None, homes), None)):
        return None
    home = Path(chosen).resolve()
    elsewhere = None if home == ours else os.environ.get("HADOOP_CONF_DIR")
    return Installation(home, Path(elsewhere or home / "etc/hadoop"), home == ours)

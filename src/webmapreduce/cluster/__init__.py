"""A one-machine Hadoop, in a folder that is laid out like a HADOOP_HOME. `control` starts and stops it."""

from pathlib import Path

from webmapreduce.settings import Settings

STARTED = "run/started"


def home_of(settings: Settings) -> Path:
    return settings.data / "cluster"


def is_started(home: Path) -> bool:
    """True from a start until a stop, even if a daemon has died."""
    return (home / STARTED).exists()

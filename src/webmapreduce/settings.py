"""The one table of settings. Each comes from a WMR_* variable, else from wmr.toml in the data folder."""

import dataclasses
import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from webmapreduce.model.errors import InputError
from webmapreduce.model.job import ENGINES
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import GIB, KIB, MIB

SETTINGS_FILE = "wmr.toml"
AMOUNT = re.compile(r"(\d+) *(KiB|MiB|GiB)?")
UNITS = {None: 1, "KiB": KIB, "MiB": MIB, "GiB": GIB}


@dataclass(frozen=True)
class Settings:
    data: Path
    url: str = ""  # the site's public address
    time_zone: str = "UTC"
    cache: str = ""  # by default, in the data folder
    task_slots: int = 0  # 0: as many as the cores and the memory allow
    database: str = field(default="", repr=False)  # a PostgreSQL URL; by default, SQLite in the data folder
    storage: str = ""  # a folder on HDFS for new datasets and outputs; by default, the data folder
    engines: str = "local"
    local_input_bytes: int = GIB  # with both engines, a larger input goes to the cluster
    hadoop_home: str = ""
    hadoop_queue: str = ""
    hadoop_folder: str = ""  # on HDFS, for running jobs
    hadoop_python: str = ""
    ldap_url: str = ""
    ldap_bind_dn: str = ""
    ldap_bind_password: str = field(default="", repr=False)
    ldap_base: str = ""
    ldap_filter: str = "(uid=%(user)s)"
    limits: Limits = field(default_factory=Limits)

    @property
    def engine_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(re.findall(r"\w+", self.engines)))


def defaults() -> dict[str, Any]:
    """Every setting that wmr.toml may hold."""
    fields = dataclasses.fields(Settings) + dataclasses.fields(Limits)
    return {each.name: each.default for each in fields if each.default is not dataclasses.MISSING}


def load_settings() -> Settings:
    data = Path(os.environ.get("WMR_DATA") or platformdirs.user_data_dir("webmapreduce")).resolve()
    given = _read_file(data / SETTINGS_FILE)
    values = defaults()
    if unknown := given.keys() - values.keys():
        raise InputError(f"{data / SETTINGS_FILE}: there is no setting named {', '.join(sorted(unknown))}.")
    for name, default in values.items():
        text = str(os.environ.get(f"WMR_{name.upper()}", given.get(name, default)))
        values[name] = _amount(name, text) if isinstance(default, int) else text
    limits = Limits(**{each.name: values.pop(each.name) for each in dataclasses.fields(Limits)})
    settings = Settings(data, limits=limits, **values)
    if not settings.engine_names or set(settings.engine_names) - set(ENGINES):
        raise InputError(f'The setting engines must be "local", "hadoop" or "local, hadoop", not "{settings.engines}".')
    if settings.storage and not re.fullmatch(r"hdfs://[^/]+/[^/].*", settings.storage):
        raise InputError(
            f'The setting storage must be a folder such as hdfs://HOST:8020/wmr, not "{settings.storage}".'
        )
    return settings


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def _amount(name: str, text: str) -> int:
    if not (amount := AMOUNT.fullmatch(text.strip())):
        raise InputError(f'The setting {name} must be a whole number, or a size such as "64 MiB", not "{text}".')
    return int(amount[1]) * UNITS[amount[2]]

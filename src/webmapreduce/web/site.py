"""A site's data folder, and what each of its processes shares: settings and a sandbox."""

import fcntl
import functools
import os
import resource
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import django
from django.conf import settings as django_settings
from django.db import connection

from webmapreduce.machine import slot_count
from webmapreduce.model.errors import InputError
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.kernel import landlock_abi
from webmapreduce.settings import Settings, load_settings
from webmapreduce.storage.disk import disk_fault
from webmapreduce.web.checks import check_settings
from webmapreduce.web.database.schema import plain_errors, upgrade

FOLDERS = ("datasets", "jobs", "scratch", "locks")
UNFINISHED = "restore-unfinished"
DEFAULT_ADDRESS = "http://127.0.0.1:8000"
MOST_WEB_PROCESSES = 4
BACKGROUND_NICENESS = 15
_starting = threading.Lock()


def open_site() -> None:
    """Start Django, after making or upgrading the data folder."""
    chosen = load_settings()
    check_settings(chosen)
    with suppress(ValueError):  # each connection and each running test holds descriptors
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with start_lock(chosen.data), plain_errors():
        if (chosen.data / UNFINISHED).exists():
            raise InputError(f"A restore into {chosen.data} was cut short. Restore again, into a new folder.")
        if not (chosen.data / "secret").exists():
            (chosen.data / "secret.new").write_text(secrets.token_urlsafe(50))
            (chosen.data / "secret.new").rename(chosen.data / "secret")
        start_django()
        refuse_mismatch(chosen)
        for name in FOLDERS:
            (chosen.data / name).mkdir(exist_ok=True)
        upgrade(chosen.data)


@contextmanager
def start_lock(data: Path) -> Iterator[None]:
    """One process at a time makes, upgrades or restores a site. All that it makes is private."""
    os.umask(0o077)
    try:
        (data / "locks").mkdir(parents=True, exist_ok=True)
        with (data / "locks/start").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        raise InputError(f"The data folder {data} cannot be used: {error.strerror}.") from error


def refuse_mismatch(chosen: Settings) -> None:
    """A folder and a database belong together. With another database, new jobs would take old ones' folders."""
    tables = connection.introspection.table_names()
    if not tables and (any(chosen.data.glob("jobs/*")) or any(chosen.data.glob("datasets/*"))):
        raise InputError(
            f"{chosen.data} holds a site's files, but the database is empty. Check the setting database. "
            "To move a site to another database, use wmr backup and wmr restore."
        )
    if tables and chosen.database and not (chosen.data / "jobs").exists():
        raise InputError(
            f"The database is in use, but not by a site in {chosen.data}. "
            "Set WMR_DATA to the data folder that goes with it, or make a new database."
        )


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webmapreduce.web.django_settings"
    django.setup()


def settings() -> Settings:
    chosen: Settings = django_settings.WMR
    return chosen


def address() -> str:
    """What goes before a path from `reverse`, in a link: the public scheme and host, or those last served."""
    url, served = urlsplit(settings().url), settings().data / "address"
    if url.netloc:
        return f"{url.scheme}://{url.netloc}"
    return served.read_text() if served.exists() else DEFAULT_ADDRESS


def web_process_count() -> int:
    return min(slot_count(settings()), MOST_WEB_PROCESSES)


@functools.cache
def owner_mode() -> bool:
    return not landlock_abi()


def sandbox() -> Sandbox:
    """This process's resident supervisor."""
    with _starting:
        return _sandbox(os.getpid())


@functools.cache
def _sandbox(pid: int) -> Sandbox:
    # In owner mode `accounts.access.may_enter` lets only the owner's jobs get this far.
    return Sandbox(for_owner=owner_mode())


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder on the data folder's disk, so that what is made in it can be renamed into place."""
    try:
        with sandbox().scratch(settings().data / "scratch") as folder:
            yield folder
    except OSError as error:
        raise disk_fault(error) from error


def work_in_background(parent: int) -> None:
    """Make this process yield to the web processes, and end if its parent does."""
    end_with_parent(parent)
    os.nice(BACKGROUND_NICENESS)


def end_with_parent(parent: int) -> None:
    """End this process at once if its parent dies. Its supervisor then cleans up."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

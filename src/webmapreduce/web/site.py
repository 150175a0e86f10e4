"""A site's data folder, and what each of its processes shares: settings and a sandbox."""

import fcntl
import functools
import os
import resource
import secrets
import threading
import time
import zoneinfo
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import django
from django.conf import settings as django_settings
from django.core.management import call_command

from webmapreduce.engines.local.checkup import exposure
from webmapreduce.engines.local.slots import slot_count
from webmapreduce.model.errors import InputError
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.kernel import landlock_abi
from webmapreduce.settings import Settings, load_settings
from webmapreduce.storage.disk import disk_fault

FOLDERS = ("datasets", "jobs", "scratch", "locks")
DEFAULT_ADDRESS = "http://127.0.0.1:8000"
MOST_WEB_PROCESSES = 4
BACKGROUND_NICENESS = 10
_starting = threading.Lock()


def open_site() -> None:
    """Start Django, after making or upgrading the data folder."""
    chosen = load_settings()
    if problem := exposure(chosen):
        raise InputError(problem)
    if chosen.url and not chosen.url.startswith(("http://", "https://")):
        raise InputError(f'The setting url must start with http:// or https://, unlike "{chosen.url}".')
    try:
        zoneinfo.ZoneInfo(chosen.time_zone)
    except (KeyError, ValueError, OSError) as error:
        raise InputError(
            f'The setting time_zone must be a name like America/Chicago, not "{chosen.time_zone}".'
        ) from error
    os.umask(0o077)
    with suppress(ValueError):  # each connection and each running test holds descriptors
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    try:
        for name in FOLDERS:
            (chosen.data / name).mkdir(parents=True, exist_ok=True)
        with (chosen.data / "locks/start").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (chosen.data / "secret").exists():
                (chosen.data / "secret.new").write_text(secrets.token_urlsafe(50))
                (chosen.data / "secret.new").rename(chosen.data / "secret")
            start_django()
            call_command("migrate", verbosity=0, skip_checks=True)
    except OSError as error:
        raise InputError(f"The data folder {chosen.data} cannot be used: {error.strerror}.") from error


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webmapreduce.web.django_settings"
    django.setup()


def settings() -> Settings:
    chosen: Settings = django_settings.WMR
    return chosen


def address() -> str:
    """For links that are made outside a request: the public address, or the one last served."""
    served = settings().data / "address"
    return settings().url.rstrip("/") or (served.read_text() if served.exists() else DEFAULT_ADDRESS)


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

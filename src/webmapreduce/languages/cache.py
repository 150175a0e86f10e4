"""What need not be made twice: each language's prepared harness, and recent builds. Only the host writes here."""

import contextlib
import dataclasses
import glob
import hashlib
import os
import shutil
import threading
from pathlib import Path

from webmapreduce import maven
from webmapreduce.languages.language import Language
from webmapreduce.languages.toolchain import Toolchain
from webmapreduce.locks import turn
from webmapreduce.model.errors import HostError
from webmapreduce.model.limits import Limits
from webmapreduce.model.units import MIB
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.sandbox.usage import size_of

BUILDS_KEPT, LARGEST_BUILD = 1000, 2 * MIB
PREPARE_LIMITS = dataclasses.replace(Limits(), build_seconds=300)


def folder_in(cache: Path, name: str) -> Path:
    for each in (cache.parent, cache, cache / name):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    return cache / name


def prepare(toolchain: Toolchain) -> None:
    """Run the language's `prepare` steps, once. They work in place, because what they make may record its path."""
    language = toolchain.language
    if not language.prepare or (done := Path(f"{language.prepared}.done")).exists():
        return
    fetch_jars(language, toolchain.stop)
    with turn(folder_in(language.cache, "prepared") / f"{language.id}.lock", toolchain.stop):
        if done.exists():
            return
        shutil.rmtree(language.prepared, ignore_errors=True)
        _remove_outdated(language)
        language.prepared.mkdir()
        for jar in language.jars.values():  # of the cache, only this folder travels to a cluster's nodes
            (language.prepared / "jars").mkdir(exist_ok=True)
            shutil.copyfile(jar, language.prepared / "jars" / jar.name)
        doing = f"Preparing {language.name}"
        if printed := dataclasses.replace(toolchain, limits=PREPARE_LIMITS).run(
            language.prepare, language.prepared, doing
        ):
            raise HostError(f"{doing} failed, through no fault of your program:\n{printed}")
        done.touch()


def fetch_jars(language: Language, stop: threading.Event) -> None:
    """Each is fetched once for all of a user's sites, and outside the sandbox, which has no network."""
    for artifact, jar in language.jars.items():
        if not jar.exists():
            with turn(jar.parent / "lock", stop):
                if not jar.exists():
                    maven.download(artifact, jar, stop)


def _remove_outdated(language: Language) -> None:
    """The one before this stays, because a site that has not restarted may be using it."""
    marks = language.prepared.parent.glob(f"{glob.escape(language.id)}-{'[0-9a-f]' * len(language.fingerprint)}.done")
    for mark in sorted(marks, key=lambda each: each.stat().st_mtime)[:-1]:
        mark.unlink()
        shutil.rmtree(mark.with_suffix(""), ignore_errors=True)


def entry_for(language: Language, form: str, source: str) -> Path:
    key = hashlib.sha256(f"{language.fingerprint} {form} {source}".encode(errors="replace")).hexdigest()
    return language.cache / "builds" / key


def fetch(entry: Path, folder: Path) -> bool:
    """A job runs its own copy, so that an entry can go at any time."""
    try:
        shutil.copytree(entry, folder, symlinks=True)
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        return False
    with contextlib.suppress(OSError):
        os.utime(entry)
    return True


def keep(entry: Path, folder: Path, sandbox: Sandbox) -> None:
    """Entries come and go by renaming, so none is ever seen in part."""
    if size_of(str(folder)) > LARGEST_BUILD:
        return
    with contextlib.suppress(OSError), sandbox.scratch(folder_in(entry.parents[1], "builds").parent) as scratch:
        shutil.copytree(folder, scratch / "new", symlinks=True)
        (scratch / "new").rename(entry)
        entries = list(entry.parent.iterdir())
        if len(entries) > BUILDS_KEPT:
            for old in sorted(entries, key=lambda each: each.stat().st_mtime)[: BUILDS_KEPT // 10 + 1]:
                old.rename(scratch / old.name)

"""`wmr doctor`: check this machine, and say how to mend what is missing."""

import shutil
import sys
import textwrap
import threading

import click

from webmapreduce.engines.local.checkup import exposure, self_test
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots
from webmapreduce.languages.cache import fetch_jars
from webmapreduce.languages.catalogue import catalogue_of
from webmapreduce.languages.language import Language
from webmapreduce.machine import slot_count
from webmapreduce.model.errors import HostError, InputError
from webmapreduce.model.units import plural, size_text
from webmapreduce.pipelines.standalone import scratch_folder
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import load_settings

MEND_THE_SANDBOX = """\
There is none, so wmr works in owner mode: one account, whose own code runs unconfined.
To serve a class, use Linux 5.13 or later on x86-64 or aarch64, with "landlock" in /sys/kernel/security/lsm.
If it is missing there, add it to the kernel's lsm= boot option. In a container, allow the landlock_* calls."""


@click.command()
@click.argument("languages", nargs=-1, metavar="[LANGUAGE]...")
def doctor(languages: tuple[str, ...]) -> None:
    """Check the sandbox and each language, or only the languages named."""
    settings = load_settings()
    scratch, slots, catalogue = scratch_folder(), slot_count(settings), catalogue_of(settings)
    free, reserve = shutil.disk_usage(scratch).free, settings.limits.disk_reserve_bytes
    full = f"Jobs leave the last {size_text(reserve)} alone. Free some space, or set TMPDIR." * (free <= reserve)
    with Sandbox(for_owner=True) as sandbox:
        engine = LocalEngine(sandbox, scratch, Slots(slots), catalogue)
        problems = [
            _show("Sandbox: Landlock, seccomp and resource limits", "" if sandbox.abi else MEND_THE_SANDBOX),
            _show(f"Data folder: {settings.data}", exposure(settings)),
            _show(f"Scratch folder: {scratch}, with {size_text(free)} free", full),
            *(_check_language(engine, name) for name in languages or catalogue.ids),
        ]
    click.echo(f"Up to {plural(slots, 'task')} will run at once.")
    sys.exit(any(problems))


def _check_language(engine: LocalEngine, name: str) -> bool:
    """A toolchain that is not installed is no fault: a site needs only the languages that it teaches."""
    try:
        language = engine.languages.named(name)
    except InputError as error:
        return _show(name, str(error))
    subject = f"{language.name} ({name})"
    if lack := _lack(language):
        _print(click.style("absent ", fg="yellow"), subject, lack)
        return False
    problem = self_test(engine, language)
    return _show(subject, problem and f"{problem}\n{language.install}")


def _lack(language: Language) -> str:
    """What it needs that is neither installed nor can be fetched, or nothing."""
    if missing := language.missing_tools:
        return f"It needs {' and '.join(missing)}. {language.install}"
    try:
        fetch_jars(language, threading.Event())
    except (HostError, OSError) as error:
        return str(error)
    return ""


def _show(subject: str, problem: str) -> bool:
    _print(click.style("PROBLEM", fg="red") if problem else click.style("ok     ", fg="green"), subject, problem)
    return bool(problem)


def _print(mark: str, subject: str, detail: str) -> None:
    click.echo(f"{mark}  {subject}\n{textwrap.indent(detail, ' ' * 9)}".rstrip())

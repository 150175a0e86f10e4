"""`wmr doctor`: check this machine, and say how to mend what is missing."""

import shutil
import sys
import textwrap

import click

from webmapreduce.cli.run import scratch_folder
from webmapreduce.engines.local.checkup import exposure, self_test
from webmapreduce.engines.local.engine import LocalEngine
from webmapreduce.engines.local.slots import Slots, slot_count
from webmapreduce.languages.language import all_languages
from webmapreduce.model.units import plural, size_text
from webmapreduce.sandbox.client import Sandbox
from webmapreduce.settings import load_settings

MEND_THE_SANDBOX = """\
There is none, so wmr works in owner mode: one account, whose own code runs unconfined.
To serve a class, use Linux 5.13 or later on x86-64 or aarch64, with "landlock" in /sys/kernel/security/lsm.
If it is missing there, add it to the kernel's lsm= boot option. In a container, allow the landlock_* calls."""


@click.command()
def doctor() -> None:
    """Check the sandbox and each language."""
    settings = load_settings()
    scratch, slots = scratch_folder(), slot_count(settings)
    free, reserve = shutil.disk_usage(scratch).free, settings.limits.disk_reserve_bytes
    full = f"Jobs leave the last {size_text(reserve)} alone. Free some space, or set TMPDIR." * (free <= reserve)
    with Sandbox(for_owner=True) as sandbox:
        checks = [
            ("Sandbox: Landlock, seccomp and resource limits", "" if sandbox.abi else MEND_THE_SANDBOX),
            (f"Data folder: {settings.data}", exposure(settings.data)),
            (f"Scratch folder: {scratch}, with {size_text(free)} free", full),
        ]
        for language in all_languages().values():
            problem = self_test(LocalEngine(sandbox, scratch, Slots(slots)), language)
            checks.append((language.name, problem and f"{problem}\n{language.install}"))
    for subject, problem in checks:
        mark = click.style("PROBLEM", fg="red") if problem else click.style("ok     ", fg="green")
        click.echo(f"{mark}  {subject}\n{textwrap.indent(problem, ' ' * 9)}".rstrip())
    click.echo(f"Up to {plural(slots, 'task')} will run at once.")
    sys.exit(any(problem for _, problem in checks))

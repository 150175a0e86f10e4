"""Commands that work on a site's data. They import Django's models inside, once the site is open."""

import signal
from typing import Any

import click


def unwind_on_sigterm() -> None:
    """So that a command that is stopped removes what it had begun, as it does after Ctrl+C."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


class SiteCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        from webmapreduce.web import site

        site.open_site()
        return super().invoke(ctx)


class SiteCommands(click.Group):
    command_class = SiteCommand

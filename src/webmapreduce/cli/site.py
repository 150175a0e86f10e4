"""Commands that work on a site's data. They import Django's models inside, once the site is open."""

from typing import Any

import click


class SiteCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        from webmapreduce.web import site

        site.open_site()
        return super().invoke(ctx)


class SiteCommands(click.Group):
    command_class = SiteCommand

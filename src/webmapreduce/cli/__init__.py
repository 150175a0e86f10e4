"""The `wmr` command. Each subcommand is a module, imported only when it is used."""

import importlib
import sys
from typing import Any

import click

from webmapreduce.model.errors import WmrError

COMMANDS = ("run", "example", "doctor", "serve", "worker", "user", "dataset", "backup", "restore", "cluster")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if sys.platform == "win32":
            raise click.ClickException("wmr does not run on Windows itself. Install it in WSL 2: wsl --install")
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WmrError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="webmapreduce")
def main() -> None:
    """MapReduce for the classroom."""

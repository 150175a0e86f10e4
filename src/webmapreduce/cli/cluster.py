"""`wmr cluster`: a one-machine Hadoop, and Hadoop's own commands on it."""

import os
from pathlib import Path

import click

from webmapreduce.cluster import control, daemons, health, home_of, is_started
from webmapreduce.cluster.ports import address
from webmapreduce.model.errors import InputError
from webmapreduce.settings import SETTINGS_FILE, load_settings

ADDRESSES = {"HDFS": "hdfs", "NameNode": "hdfs_web", "ResourceManager": "yarn_web", "JobHistory": "history_web"}
PASS_ON = {"ignore_unknown_options": True, "allow_interspersed_args": False}


@click.group()
def cluster() -> None:
    """Run a one-machine Hadoop. It has no authentication, so it is for your own machine."""


@cluster.command()
@click.option("--nodes", type=click.IntRange(1, 8), default=1, help="How many NodeManagers to run.")
def start(nodes: int) -> None:
    """Start the daemons that are not running, and wait until all are ready."""
    settings = load_settings()
    home = home_of(settings)
    control.start(home, nodes, lambda text: click.echo(text, err=True))
    click.echo("Hadoop is running. It has no authentication: anyone on this machine can run programs as you.\n")
    _show_addresses(home)
    click.echo(f"\nTo let a site use it, put these lines in {settings.data / SETTINGS_FILE}:\n")
    click.echo(f'engines = "local, hadoop"\nhadoop_home = "{home}"')


@cluster.command()
def status() -> None:
    """Show each daemon's state. Exit with 1 unless all are ready."""
    home = _started_home()
    ready = {name: health.is_ready(home, name) for name in control.names_of(home)}
    for name in ready:
        pid = daemons.pid_of(home, name)
        state = f"{'ready' if ready[name] else 'not ready'}, process {pid}" if pid else "not running"
        click.echo(f"{name:17}{state}")
    if not all(ready.values()):
        raise click.ClickException(f"`wmr cluster start` starts what is not running. The logs are in {home / 'logs'}.")
    click.echo()
    _show_addresses(home)


@cluster.command()
def stop() -> None:
    """Stop the daemons and their jobs. The files on HDFS are kept."""
    click.echo("Hadoop has stopped." if control.stop(home_of(load_settings())) else "Hadoop is not running.")


@cluster.command(context_settings=PASS_ON)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def hdfs(arguments: tuple[str, ...]) -> None:
    """Run Hadoop's `hdfs` command: dfs, dfsadmin or fsck."""
    _become("hdfs", arguments)


@cluster.command(context_settings=PASS_ON)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def hadoop(arguments: tuple[str, ...]) -> None:
    """Run the `hadoop` command: jar, fs, job, classpath, version, or a class by name."""
    _become("hadoop", arguments)


def _started_home() -> Path:
    home = home_of(load_settings())
    if not is_started(home):
        raise InputError("Hadoop is not running. Start it with `wmr cluster start`.")
    return home


def _become(command: str, arguments: tuple[str, ...]) -> None:
    program = str(_started_home() / "bin" / command)
    os.execv(program, [program, *arguments])


def _show_addresses(home: Path) -> None:
    for label, port in ADDRESSES.items():
        click.echo(f"{label:17}{address(home, port)}")
